-- 配合 docs/guides 中的指南使用的练习库：一张待导入的空表，以及三个月的模拟日志。
SET NAMES utf8mb4;
CREATE DATABASE practice CHARACTER SET utf8mb4;
USE practice;

CREATE TABLE payment (
  id BIGINT AUTO_INCREMENT PRIMARY KEY,
  payment_no VARCHAR(12) NOT NULL UNIQUE COMMENT '收款单号',
  paid_at DATETIME NOT NULL COMMENT '收款时间',
  payer VARCHAR(40) NOT NULL COMMENT '付款方',
  amount DECIMAL(10, 2) NOT NULL COMMENT '金额',
  KEY (paid_at)
);

CREATE TABLE sys_log_2026_01 (
  id BIGINT AUTO_INCREMENT PRIMARY KEY,
  created_at DATETIME NOT NULL COMMENT '时间',
  level VARCHAR(5) NOT NULL COMMENT '级别',
  operator VARCHAR(20) NOT NULL COMMENT '操作人',
  message VARCHAR(200) NOT NULL COMMENT '内容',
  KEY (created_at)
);
CREATE TABLE sys_log_2026_02 LIKE sys_log_2026_01;
CREATE TABLE sys_log_2026_03 LIKE sys_log_2026_01;

-- MySQL 5.7 不支持递归查询，因此用数字表自连接生成 0 到 9999。
CREATE TABLE digit (d INT PRIMARY KEY);
INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TEMPORARY TABLE entry (id INT PRIMARY KEY)
SELECT n + 1 AS id,
  TIMESTAMP '2026-01-01 00:00:00' + INTERVAL FLOOR(n * 777 + 40000 * SIN(n / 124)) SECOND AS created_at,
  ELT(kind, 'ERROR', 'WARN', 'INFO', 'INFO', 'INFO') AS level,
  CONCAT('user', 1 + CRC32(n) % 7) AS operator,
  ELT(kind, '支付超时', '密码错误', '登录成功', '保存订单', '导出报表') AS message
FROM (
  SELECT n, IF(n % 50 = 0 OR n BETWEEN 7600 AND 7680, 1, IF(n % 11 = 0, 2, 3 + n % 3)) AS kind
  FROM (SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d AS n FROM digit a, digit b, digit c, digit e) numbers
) kinds;
DROP TABLE digit;

INSERT INTO sys_log_2026_01 SELECT * FROM entry WHERE MONTH(created_at) = 1;
INSERT INTO sys_log_2026_02 SELECT * FROM entry WHERE MONTH(created_at) = 2;
INSERT INTO sys_log_2026_03 SELECT * FROM entry WHERE MONTH(created_at) = 3;
