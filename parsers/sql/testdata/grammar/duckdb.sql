from t1 select c1, c2 // 2, c3[1:2], c4[:-1], c5 ** 2, c6!, c7 glob 'a*', c8 -> 'k' ->> 0, map {'a': c9}, #1, 1_000 where c10 notnull group by all limit 10%
select sum(c1) filter (c2 > 0), list(c3 order by c4), struct_pack(a := c5), list_transform(c6, lambda x, i: 1), list_filter(c7, x -> true), interval (c8) day from x: t1
select c1 from t1 asof left join t2 using (a) anti join t3 on c2 positional join t4 using sample 5 percent (system, 1)
select c1 from t1 at (version => 3), t2 tablesample reservoir(10 rows), unnest(c2) with ordinality u (a, n), range(3) r, (summarize t3), (describe t)
with recursive w (a) using key (a) as materialized (from t1) select c1 from w
pivot t1 on c1, c2 || '_' || c3 using sum(c4) as s, max(c5) group by c6 order by c6 limit 3
from t1 unpivot include nulls ((a, b) for k in ((c1, c2) as x))
select * like 'a%' from t1 union by name from t2
create or replace temp table t1 (a struct(x int, y varchar[3]), b map(int, int), u union(i int, s text), e enum('a'), g as (c1 + 1), h int using compression rle)
create table t1 as from read_csv('a.csv', header = true, columns = {'a': 'INT'}) with no data
insert or replace into t1 by name (from t2) returning *; insert or ignore into t3 by position values (1), (2),
merge into t1 using t2 using (k) when matched and c1 then update when not matched then insert by name when not matched by source then error 'x' returning *
copy t1 from 'a.csv' (header, delimiter '|'); copy (from t2) to 'o' (format parquet, partition_by (a), overwrite); summarize from t3
attach 'a.db' as a (read_only); detach a; install httpfs; load httpfs; force install x from community; pragma threads = 2; create secret s (type s3, key_id 'a'); checkpoint
