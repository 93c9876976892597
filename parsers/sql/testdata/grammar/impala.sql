select straight_join c1, c2 iregexp 'a', c3 div 2, date_add(c4, interval 3 days), extract(c5, 'year') from t1 join [shuffle] t2 on c6 <=> c7 right anti join t3 tablesample system (5) repeatable (1) using (a)
insert into t1 partition (d = 1, e) [noshuffle] select c1 from t2; insert /* +clustered */ overwrite t3 values (1 as a); upsert into t4 select c2 from t5
create table t1 (a int primary key encoding auto_encoding compression lz4 block_size 9) partition by range (a) (partition values < 5, partition 5 <= values) stored as kudu
create external table t1 like parquet '/a/f.parq' sort by (a) stored as parquet location '/a' cached in 'p' with replication = 2
create table t1 partitioned by spec (bucket(5, a)) stored as iceberg as select c1 from t2
update t1 set c1 = c2 from t1 join t2 on c3 = c4; delete x from t3 x join t4 on c5
alter table t1 recover partitions; alter table t2 add range partition 1 <= values < 2; refresh t partition (a = 1); compute stats t; drop incremental stats t partition (a = 1)
