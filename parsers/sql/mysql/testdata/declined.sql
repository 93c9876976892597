-- Vitess would misread or reject each of these, or has nothing to add.
select a from t full join u on t.a = u.a;
select a from t left semi join u on t.a = u.a;
select a from t except select d from u;
select a from t use index for order by (i) order by b;
select a from ${db}.t;
select 金额 from 订单;
select a into outfile '/out/a.csv' from t;
select j.a from t, json_table(t.b, '$[*]' columns (a int path '$')) j;
insert into t values (1, 2, 3), (4, 5, 6);
load data infile '/in/t.csv' into table t;
create table n (a int comment 'kept as written') select b from t;
create trigger audit after update on t for each row insert into o select new.a;
select a from t where;
select a, sum(b) from t group by rollup (a);
select +a from t;
select a from t limit b;
