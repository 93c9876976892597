select top (5) percent x = [c1], 'y' = c2, convert(varchar(max), c3, 120), dateadd(dd, 1, c4), iif(c5 !< 1, N'a', 1.5), c6.value('.', 'int'), next value for s from d..t1 with (nolock), t2 b (nolock) cross apply f(c7) a left hash join t3 on c8 option (recompile);
select c1 from t1 for xml path(''), type;
select c1 from t1 cross apply openjson(c2) with (a int '$.a') j order by c1 offset 1 rows fetch next 1 rows only;
select c1 into t1 from t2 select c2 from t3;
insert top (5) t1 with (tablock) (a) output inserted.c2 select c1 from t2;
update top (5) t1 set c1 += c2 from t1 join t2 on c3;
merge t1 using t2 on c1 when not matched by source then delete output $action option (loop join);
if object_id('u') is not null drop table t1 create table t2 (a int identity(1, 1), b as c1 + 1 persisted, constraint k primary key clustered (a asc) with (pad_index = off) on [primary]) on [primary];
declare @n int = (select c1 from t1), @m int set @m = 1 while @m < 2 begin delete from t2 where c2 = 1 end;
set nocount on insert into t1 select c1 from t2;
truncate table t1 insert into t2 select c1 from t3;
create view t1 with schemabinding as select c1 from t2;
bulk insert t1 from 'c:\in.csv' with (firstrow = 2);
select top (5) percent with ties c1, a = c2, next value for s over (order by 1), c3 at time zone 'UTC', $5, parse(c4 as date using 'en'), c5.GetAncestor(1).ToString(), hierarchyid::GetRoot() from t1 x with (nolock, index (i)) inner remote join t2 tablesample (5 percent) on c6 !< c7
select c1 from t1 for system_time contained in ('a', 'b') x cross apply openjson(c2, '$.a') with (b int '$.b', j nvarchar(max) as json) o outer apply c3.nodes('/a') n (x) for json path, root('a'), include_null_values option (recompile)
with xmlnamespaces ('u' as n, default 'v') select c1 from t1 for xml raw ('a'), elements xsinil, binary base64
select c1 from t1 where contains((c2, c3), 'a') and freetext(c4, 'b') and datepart("yyyy", c5) = 1 and trim('a' from c6) = N'a' and $partition.f(c7) = 1
create table t1 (a int identity not for replication constraint k primary key clustered, b as c1 * 2 persisted not null, s datetime2 generated always as row start hidden, x xml(content c), m varchar(9) masked with (function = 'email()') sparse null, period for system_time (s, e), index i clustered columnstore) on [primary] textimage_on [primary]
create table t1 with (distribution = hash(a), clustered columnstore index) as select c1 from t2 option (label = 'a')
create view t1 with schemabinding, view_metadata as select c1 from t2 with check option
create table t1 as clone of t2 at '2025-01-01'; create table t3 (a int) as node; rename object t4 to t5
copy into t1 (a default 'x' 1, b 2) from 'https://a/b', 'https://a/c' with (file_type = 'CSV', credential = (identity = 'x'))
alter table t1 with nocheck add constraint d default (0) for a; alter table t2 alter column a int null; alter table t3 switch partition 1 to t4 partition 1 with (wait_at_low_priority (max_duration = 1))
merge top (5) t1 with (holdlock) as x using (values (1)) v (a) on c1 = 1 when not matched by source then delete;
select c1 from ::fn_list(1), openjson ((select c2 from t1)) j, t2 where match(a-(e)->b) and c3 = %s and c4 = %(name)s
