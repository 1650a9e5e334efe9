CREATE TABLE IF NOT EXISTS millrace_users (
  id VARCHAR(64) NOT NULL PRIMARY KEY,
  email VARCHAR(190) NOT NULL UNIQUE,
  name VARCHAR(100) NOT NULL,
  role VARCHAR(16) NOT NULL,
  disabled BOOLEAN NOT NULL,
  signedInAt {time},
  createdAt {time} NOT NULL
) {options};

CREATE TABLE IF NOT EXISTS millrace_sessions (
  id VARCHAR(64) NOT NULL PRIMARY KEY,
  token VARCHAR(64) NOT NULL UNIQUE,
  userId VARCHAR(64) NOT NULL,
  ipAddress {text},
  userAgent {text},
  expiresAt {time} NOT NULL,
  createdAt {time} NOT NULL,
  updatedAt {time} NOT NULL
) {options};
CREATE INDEX millrace_sessions_by_user ON millrace_sessions (userId);

CREATE TABLE IF NOT EXISTS millrace_accounts (
  id VARCHAR(64) NOT NULL PRIMARY KEY,
  userId VARCHAR(64) NOT NULL,
  accountId VARCHAR(64) NOT NULL,
  providerId VARCHAR(32) NOT NULL,
  password VARCHAR(255) NOT NULL,
  updatedAt {time} NOT NULL
) {options};
CREATE INDEX millrace_accounts_by_user ON millrace_accounts (userId);

CREATE TABLE IF NOT EXISTS millrace_links (
  hash VARCHAR(64) NOT NULL PRIMARY KEY,
  kind VARCHAR(16) NOT NULL,
  userId VARCHAR(64),
  createdBy VARCHAR(80) NOT NULL,
  expiresAt {time} NOT NULL
) {options};

CREATE TABLE IF NOT EXISTS millrace_tokens (
  id {id},
  hash VARCHAR(64) NOT NULL UNIQUE,
  name VARCHAR(100) NOT NULL,
  role VARCHAR(16) NOT NULL,
  createdBy VARCHAR(80) NOT NULL,
  creator VARCHAR(255) NOT NULL,
  createdAt {time} NOT NULL,
  expiresAt {time},
  usedAt {time}
) {options};

CREATE TABLE IF NOT EXISTS millrace_audit (
  id {id},
  at {time} NOT NULL,
  callerId VARCHAR(80) NOT NULL,
  who VARCHAR(255) NOT NULL,
  action VARCHAR(64) NOT NULL,
  subject {text} NOT NULL,
  details {text}
) {options};
CREATE INDEX millrace_audit_by_action ON millrace_audit (action);
