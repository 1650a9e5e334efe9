CREATE TABLE IF NOT EXISTS millrace_definitions (
  id {id},
  name VARCHAR(64) NOT NULL UNIQUE,
  foldedName VARCHAR(128) NOT NULL UNIQUE,
  definition {text} NOT NULL,
  createdAt {time} NOT NULL
) {options};

CREATE TABLE IF NOT EXISTS millrace_jobs (
  id {id},
  kind VARCHAR(32) NOT NULL,
  lane VARCHAR(128) NOT NULL,
  dataset VARCHAR(64),
  state VARCHAR(16) NOT NULL,
  urgent BOOLEAN NOT NULL,
  input {text} NOT NULL,
  progress {text},
  result {text},
  error {text},
  requestKey VARCHAR(255) UNIQUE,
  startedBy VARCHAR(255) NOT NULL,
  cancelling BOOLEAN NOT NULL,
  claim VARCHAR(64),
  worker VARCHAR(255),
  crashes INT NOT NULL,
  faults INT NOT NULL,
  notBefore {time},
  createdAt {time} NOT NULL,
  startedAt {time},
  finishedAt {time},
  file {text},
  fileHash VARCHAR(64),
  fileBytes DOUBLE,
  fileChangedAt DOUBLE,
  spooled VARCHAR(64),
  source VARCHAR(128),
  parentId INT
) {options};
CREATE INDEX millrace_jobs_by_state ON millrace_jobs (state, lane);
CREATE INDEX millrace_jobs_by_dataset ON millrace_jobs (dataset, kind);
CREATE INDEX millrace_jobs_by_kind ON millrace_jobs (kind, state);
CREATE INDEX millrace_jobs_by_spooled ON millrace_jobs (spooled);

CREATE TABLE IF NOT EXISTS millrace_workers (
  id VARCHAR(255) NOT NULL PRIMARY KEY,
  startedAt {time} NOT NULL,
  seenAt {time} NOT NULL
) {options};
