select array_map(x -> 1, c1), [c2, 1], {'k': c3}, c4 match_any 'a b', cast(c5 as array<int>), date_add(c6, interval 1 day) from t1 partition (p1) tablet (1) a join [shuffle] t2 on c7 right semi join t3 on c8;
select c1 from t1 lateral view explode_split(c2, ',') v as x;
select c1 from t1 into outfile 's3://b/out' format as csv properties ('k' = 'v');
insert overwrite table t1 partition (*) with label l (a) select c1 from t2;
create table t1 (a largeint, b bitmap bitmap_union, c decimal(9, 2) sum default '0', index i (a) using inverted) engine = olap aggregate key (a) partition by range (a) (partition p values [('1'), ('2')), from ('2') to ('9') interval 1) distributed by hash (a) buckets auto rollup (r (a)) properties ('replication_num' = '1');
create materialized view t1 build immediate refresh auto on schedule every 1 hour distributed by random as select c1 from t2;
alter table t1 replace with table t2 properties ('swap' = 'false');
delete from t1 partition p1 where c1 = 1;
export table t1 to 's3://b/out' with s3 ('k' = 'v');
select c1, c2['a'], c3 match_phrase_prefix 'a', array_map(x -> 1, c4), timestampadd(day, 1, c5), cast(c6 as array<int>) from t1 index r partition (p1, p2) tablet (1) tablesample (10 percent) repeatable 2
select c1 from t1@branch(b) x, t2 for time as of '2025-01-01', t3 for version as of 1 lateral view explode_split(c2, ',') v as e into outfile "s3://b/o_" format as csv properties ("a" = "b")
create table t1 (k int, v bitmap bitmap_union, s int sum default "0", a agg_state<sum(int)> generic, index i (k) using inverted properties ("parser" = "english") comment 'x') engine = olap aggregate key (k) auto partition by range (date_trunc(d, 'day')) () distributed by hash (k) buckets auto rollup (r (k)) properties ("a" = "b")
create table t1 (a int) partition by range (d) (partition p values [("1"), ("2")), from ("2") to ("9") interval 1 day) distributed by random
create materialized view t1 build deferred refresh auto on schedule every 1 hour starts '2025-01-01' partition by (d) distributed by random buckets 2 as select c1 from t2
insert overwrite table t1 partition (*) with label l (a) [streaming] select c1 from t2
load label d.l (merge data infile ("hdfs://a/*") into table t1 partition (p) columns terminated by "," format as "csv" (x, y) columns from path as (d) set (c3 = c1 + 1) preceding filter a = 1 where b > 1 delete on b = 2 order by a) with broker b ("u" = "a") properties ("t" = "1")
export table t1 partition (p) where a > 1 to "s3://b/o_" properties ("format" = "csv") with s3 ("a" = "b")
alter table t1 replace partition (p) with temporary partition (q); alter table t2 add rollup r (a) from b; alter table t3 order by (a, b); delete from t4 partition p where c1 = 1
