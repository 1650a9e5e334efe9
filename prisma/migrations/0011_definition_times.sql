ALTER TABLE millrace_definitions ADD COLUMN changedAt {time};
