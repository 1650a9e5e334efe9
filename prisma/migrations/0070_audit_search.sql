-- The search of the audit log ignores letter case, as it does on SQLite.
{mysqlOnly} ALTER TABLE millrace_audit CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
