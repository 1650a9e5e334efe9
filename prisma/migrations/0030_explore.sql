CREATE TABLE IF NOT EXISTS millrace_views (
  id {id},
  datasetId INT NOT NULL,
  name VARCHAR(128) NOT NULL,
  search {text} NOT NULL,
  ownerId VARCHAR(255) NOT NULL,
  ownerName VARCHAR(255) NOT NULL,
  UNIQUE (datasetId, name)
) {options};
