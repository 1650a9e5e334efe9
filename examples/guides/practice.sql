-- A database to follow the guides in docs/guides with: an empty table to fill, and three months of made-up logs.
CREATE DATABASE practice CHARACTER SET utf8mb4;
USE practice;

CREATE TABLE payment (
  id BIGINT AUTO_INCREMENT PRIMARY KEY,
  payment_no VARCHAR(12) NOT NULL UNIQUE,
  paid_at DATETIME NOT NULL,
  payer VARCHAR(40) NOT NULL,
  amount DECIMAL(10, 2) NOT NULL,
  KEY (paid_at)
);

CREATE TABLE sys_log_2026_01 (
  id BIGINT AUTO_INCREMENT PRIMARY KEY,
  created_at DATETIME NOT NULL,
  level VARCHAR(5) NOT NULL,
  operator VARCHAR(20) NOT NULL,
  message VARCHAR(200) NOT NULL,
  KEY (created_at)
);
CREATE TABLE sys_log_2026_02 LIKE sys_log_2026_01;
CREATE TABLE sys_log_2026_03 LIKE sys_log_2026_01;

-- MySQL 5.7 has no recursive queries, so the numbers from 0 to 9,999 come from joining the digits.
CREATE TABLE digit (d INT PRIMARY KEY);
INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TEMPORARY TABLE entry (id INT PRIMARY KEY)
SELECT n + 1 AS id,
  TIMESTAMP '2026-01-01 00:00:00' + INTERVAL FLOOR(n * 777 + 40000 * SIN(n / 124)) SECOND AS created_at,
  ELT(kind, 'ERROR', 'WARN', 'INFO', 'INFO', 'INFO') AS level,
  CONCAT('user', 1 + CRC32(n) % 7) AS operator,
  ELT(kind, 'Payment timeout', 'Wrong password', 'Signed in', 'Order saved', 'Report exported') AS message
FROM (
  SELECT n, IF(n % 50 = 0 OR n BETWEEN 7600 AND 7680, 1, IF(n % 11 = 0, 2, 3 + n % 3)) AS kind
  FROM (SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d AS n FROM digit a, digit b, digit c, digit e) numbers
) kinds;
DROP TABLE digit;

INSERT INTO sys_log_2026_01 SELECT * FROM entry WHERE MONTH(created_at) = 1;
INSERT INTO sys_log_2026_02 SELECT * FROM entry WHERE MONTH(created_at) = 2;
INSERT INTO sys_log_2026_03 SELECT * FROM entry WHERE MONTH(created_at) = 3;
