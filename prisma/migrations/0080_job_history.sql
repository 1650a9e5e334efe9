ALTER TABLE millrace_jobs ADD COLUMN history {text};

ALTER TABLE millrace_jobs ADD COLUMN resolved BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE millrace_jobs ADD COLUMN resolvedBy INTEGER;
