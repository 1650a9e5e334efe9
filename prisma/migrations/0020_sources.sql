CREATE TABLE IF NOT EXISTS millrace_sources (
  id {id},
  name VARCHAR(64) NOT NULL UNIQUE,
  definition {text} NOT NULL,
  sealed {text} NOT NULL,
  paused BOOLEAN NOT NULL,
  lastPollAt {time},
  lastFileAt {time},
  expectingSince {time} NOT NULL,
  lateNoted BOOLEAN NOT NULL,
  error {text},
  failures INT NOT NULL,
  failingSince {time},
  backOffUntil {time},
  lookAgainAt {time}
) {options};

CREATE TABLE IF NOT EXISTS millrace_source_files (
  id VARCHAR(64) NOT NULL PRIMARY KEY,
  sourceId INT NOT NULL,
  raw {text} NOT NULL,
  name {text} NOT NULL,
  size DOUBLE NOT NULL,
  modifiedMs DOUBLE NOT NULL,
  sinceMs DOUBLE NOT NULL,
  replacement BOOLEAN NOT NULL,
  state VARCHAR(16) NOT NULL,
  importIds {text},
  problem {text}
) {options};
CREATE INDEX millrace_source_files_by_source ON millrace_source_files (sourceId, state);

CREATE TABLE IF NOT EXISTS millrace_after_imports (
  importId INT NOT NULL PRIMARY KEY,
  datasetId INT NOT NULL,
  publishNo INT NOT NULL,
  processed BOOLEAN NOT NULL,
  error {text}
) {options};
CREATE INDEX millrace_after_imports_by_state ON millrace_after_imports (processed, datasetId);

CREATE TABLE IF NOT EXISTS millrace_webhooks (
  id {id},
  name VARCHAR(64) NOT NULL UNIQUE,
  definition {text} NOT NULL,
  sealedUrl {text} NOT NULL,
  createdAt {time} NOT NULL,
  checkedAt {time} NOT NULL,
  lastSentAt {time},
  error {text},
  failures INT NOT NULL,
  retryAt {time} NOT NULL
) {options};

CREATE TABLE IF NOT EXISTS millrace_deliveries (
  id {id},
  eventKey VARCHAR(255) NOT NULL UNIQUE,
  webhookId INT NOT NULL,
  alert {text} NOT NULL,
  sent BOOLEAN NOT NULL,
  attempts INT NOT NULL,
  createdAt {time} NOT NULL
) {options};
CREATE INDEX millrace_deliveries_by_state ON millrace_deliveries (sent, webhookId);
