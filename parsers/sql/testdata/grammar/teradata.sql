sel top 5 c1 (title 'A', format 'x(9)'), c2 mod 2, c3 ** 2, 'a'xc, cast(c4 as date format 'yyyy'), (c5 - c6) day(4) to second, c7 (not casespecific), date, user from t1 sample 0.1, 0.2
locking table x for access locking row for read nowait select c1 from t1 where c2 ^= 1 and c3 not= 2 and c4 ge 3 and c5 like all ('a', 'b') and c6 (date) in (1, 2)
select sum(c1) over (partition by c2 order by c3 reset when c4 > 0 rows unbounded preceding), csum(c5, c6), rank(c7 desc), trim(leading '0' from c8), translate(c9 using unicode_to_latin with error) from t1 qualify 1 = 1
select c1 from t1 expand on c2 as p by interval '1' day for period(date '2020-01-01', date '2021-01-01')
current validtime select begin(c1), c2 overlaps c3, c4 contains c5, c6 p_intersect c7 from t1
select c1 from t1 minus all sel c2 from t2
with recursive w (a) as (sel c1 from t1), recursive x (b) as (sel 1) sel c2 from w
create multiset global temporary table t1, no fallback, no before journal, checksum = default, datablocksize = 9 bytes (a integer generated always as identity (start with 1), b varchar(9) character set latin not casespecific compress ('a', 'b'), d date format 'yyyy' default date, p period(date) as validtime) primary index i (a) partition by range_n(d between date '2020-01-01' and date '2021-01-01' each interval '1' day) index (b) on commit preserve rows
ct t1 (a int); create table t2 (a, b) as (sel c1, c2 from t3) with data no primary index; create table t4, fallback as t5 with no data
replace view t1 (a) as lock row access sel c1 from t2 with check option
insert t1 (1, 'a'); ins into t2 (a) values (1); del t3 all; delete from t4 all; upd t5 set c1 = 1 all
update t1 set c1 = 1 where c2 = 2 else insert into t1 (1, 2)
merge into t1 using (sel c1 from t2) s on c2 = c3 when matched then upd set c4 = 1 when not matched then ins (c5, 1) logging errors
rename table t1 as t2; comment on table t3 'a'; comment on column t4.a as 'b'; collect stats column (a) on t; help table t; bt; et; database d
