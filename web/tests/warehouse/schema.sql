CREATE TABLE raw.loans (
  id BIGINT,
  reader_id BIGINT,
  book_id BIGINT,
  fee_cents BIGINT COMMENT '逾期罚金',
  state STRING
) COMMENT 'Books lent, one row a loan' PARTITIONED BY (day STRING);

CREATE TABLE raw.readers (id BIGINT, name STRING, branch STRING);
CREATE TABLE raw.unused (id BIGINT);
CREATE TABLE raw.doubted (id BIGINT);
CREATE TABLE core.loan (id BIGINT, branch STRING, fee DOUBLE);
CREATE TABLE core.tmp_fees (branch STRING, fee DOUBLE);
CREATE TABLE mart.branch_fees (branch STRING, fees DOUBLE) COMMENT '各分馆罚金';
CREATE TABLE mart.yearly (fees DOUBLE);
CREATE TABLE ring.stock (book_id BIGINT, copies BIGINT);
CREATE TABLE ring.orders (book_id BIGINT, copies BIGINT);

CREATE FUNCTION to_euros AS 'library.ToEuros' USING JAR 'hdfs:///jars/money.jar';
