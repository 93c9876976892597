package secret

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// Each § is a password.
var forms = []string{
	"sqoop import --username etl --password § --table t",
	"sqoop import --password '§' \\\n --table t",
	"sqoop import --password \\\u3000\n  § \\\n --table t",
	"sqoop import --query \"select a\n from t\" \\\n --password §",
	"import\n--username\netl\n--password\n# the source\n§\n--table\nt",
	`["sqoop", "--password", "§", "-m", "1"]`,
	"mysql --password=§ -e 'select 1'",
	"mysql -uroot -p§ shop",
	"/usr/bin/mysql -h db -P3306 -u root -p'§' -e \"select 1\"",
	"ssh -p 22 host \"mysql -p§ shop\"",
	"$CLIENT -uroot -p§ shop",
	"$MYSQL_BIN -p§ shop",
	"mysql -e \"\nselect 1\n\" -p§",
	"mysql -u hadoop \\\n -p\"§\" shop",
	"beeline -u jdbc:hive2://h:10000/dw -n hdfs -p § -f a.sql",
	"sshpass -p § ssh -p 22 host",
	"odpscmd -u id -p § -e x",
	"sqlcmd -S h -U sa -P § -Q x",
	"redis-cli -h h -a § ping",
	"curl --location-trusted -u root:§ -T a.csv http://fe:8030/api",
	"curl --user 'root:§' -H 'Authorization: §' x",
	"kitchen.sh -user:admin -pass:§ -param:DB_PASSWORD=§",
	"datax.py -p \"-Dday=1 -Dpassword=§\" job.json",
	"sqlplus scott/§@orcl",
	"sqlplus scott/\"§\"@orcl",
	"sqlldr userid=scott/§@orcl control=a.ctl",
	"db2 connect to dw user etl using §",
	"PGPASSWORD=§ psql -U etl -p 5432",
	"export MYSQL_PWD=\"§\"",
	"sql=\"select a from t\"\ndb_pass=§\n",
	"PASSWORD_PROD='§'; dbPw=§",
	"jdbc:mysql://h:3306/shop?user=etl&password=§&useSSL=false",
	"<url>jdbc:mysql://h/shop?user=etl&amp;password=§</url>",
	"'jdbc:sqlserver://h:1433;user=sa;password=§;databaseName=crm'",
	"Driver=x;Uid=sa;Pwd={§};",
	"jdbc:oracle:thin:scott/§@//h:1521/orcl",
	"postgresql://etl:§@h:5432/app",
	"'mongodb://etl:§@a:1,b:2/app'",
	"http://a:§@h1:9200,http://a:§@h2:9200",
	"root:§@tcp(h:3306)/shop",
	"create table t (password string) with ('connector' = 'jdbc', 'password' = '§', 'table-name' = 't')",
	"create table t with (\n  password = '§',\n accessKey='§')",
	"create table t using jdbc options (user 'etl', password '§')",
	"insert into t select * from s /*+ OPTIONS('password'='§') */",
	`properties ("aws.s3.secret_key" = "§", "jdbc.password"="§")`,
	`'properties.sasl.jaas.config' = 'Plain required username="u" password="§";'`,
	`hive -e "create table t tblproperties (\"hive.sql.dbcp.password\" = \"§\")"`,
	"set fs.s3a.secret.key=§;",
	"select 1; set hivevar:password=§;",
	"select 1; set password=§;",
	"select * from dblink('host=h user=u password=§', 'select 1')",
	"select * from f('user=u,password=§')",
	"create user etl identified by '§';",
	"create database link l connect to scott IDENTIFIED BY § using 'orcl'",
	"alter user etl identified with mysql_native_password by '§'",
	"grant all on *.* to etl identified by password '§'",
	"create role etl with encrypted password '§'",
	"create login etl with password = N'§'",
	"set password for 'etl'@'%' = password('§')",
	"update users set password = md5('§') where pwd = '§'",
	"insert into sources (name, `db_password`, port)\nvalues ('a,)', '§', 1), (f(1, 2), '§', 2), ('it''s', null, 3);",
	"insert into sources select 'a', '§' as password, pwd as pwd from t",
	`{"username":"etl","password":"§","column":["password","email"]}`,
	"{\"accessKey\" :\n \"§\"}",
	`"{\"password\":\"§\"}"`,
	`{"name": "db_password", "value": "§"}`,
	`spark.read.option("password", "§").load()`,
	"<password>§</password>",
	"<password encrypted=\"no\"><![CDATA[§]]></password>",
	"<name>javax.jdo.option.ConnectionPassword</name>\n<value>§</value>",
	"<name>DB_PWD</name><stream_name/><value>§</value>",
	`<property name="password" value="§"/>`,
	`<db user="etl" password="§"/>`,
	"source:\n  password: §\n  port: 1",
	"jdbc.password = §\r\nport = 1",
	"-- 数据库密码：§",
}

func fill(form, password string) string { return strings.ReplaceAll(form, "§", password) }

func TestMasksEveryForm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCXYZ0123456789_!#%^+.@"
	for _, form := range forms {
		for range 40 {
			password := []byte{"aZq7"[random.IntN(4)]}
			for range 1 + random.IntN(12) {
				password = append(password, alphabet[random.IntN(len(alphabet))])
			}
			padded := strings.Repeat("\n", random.IntN(8)) + form
			got, want := Mask(fill(padded, string(password))), fill(padded, strings.Repeat("*", len(password)))
			if got != want {
				t.Errorf("with %s:\n got %q\nwant %q", password, got, want)
				break
			}
		}
	}
}

func TestMasksAwkwardPasswords(t *testing.T) {
	for text, want := range map[string]string{
		`'password' = 'it''s a b', 'x' = 'y'`: `'password' = '*********', 'x' = 'y'`,
		`"password": "a\"b c", "x": 1`:        `"password": "******", "x": 1`,
		`--password 'a b'c\ d -m 1`:           `--password '***'**** -m 1`,
		`--password 'never closed` + "\nx":    "--password '************\nx",
		"password: two words\nx: 1":           "password: *********\nx: 1",
		`"password": 123456, "x": 1`:          `"password": ******, "x": 1`,
		"pw=${DB_PW:-fallback}":               "pw=******************",
		"ftp://u:a/b:c@h/x":                   "ftp://u:*****@h/x",
		"sqlplus -s scott/tiger @a.sql":       "sqlplus -s scott/***** @a.sql",
		"--password 密码1":                      "--password *******",
	} {
		if got := Mask(text); got != want {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
}

func TestLeavesTheRest(t *testing.T) {
	for _, text := range []string{
		"select password, pwd as p, md5(password) password from users",
		"select * from a join b on a.password = b.password and a.token=b.token where password = old_password",
		"select * from a join b on `a`.`password` = `b`.`password`",
		"update users set password = new_password, pwd=lower(pwd) where password is null or password = ''",
		"update users\nset\n  password = s.password\nfrom s",
		"select if(password = other, 1, 0), password::text, case when token = 'x' then 1 end from t",
		"select a, --password of the user\n b,\n --password,\n c from t",
		"create table t (password string comment '密码', pwd varchar(9) comment 'user password', s struct<password:string,`pwd`:string>)",
		"create table t (p string comment '密码：加密存储', primary key (id), sort_key int)",
		"select concat('password=', password, '&x=1') from t where is_pass = '1' and kind in ('password', 'sms')",
		"select total -price, a -pass, 'a@b', @x := 1 from t@link join u using (id)",
		"select identified, student, bypass from t where passed = 1",
		"sqoop import --password-file /etc/p --password ${DB_PASSWORD} -P --table t",
		"sqoop import --password --table t",
		"mysql -uroot -p shop -P 3306; mkdir -p /tmp/x; psql -h h -p 5432",
		"datax.py -p\"-Dday=1\" a.json",
		"http://h:8080/a?mail=a@b.org jdbc:oracle:thin:@h:1521/orcl abfs://box@account/x git@host:a/b /data/a@2",
		`"column": ["id", "password", "email"]`,
		"<field><name>password</name><rename>p</rename></field><field><value>1</value></field><password/>",
	} {
		if got := Mask(text); got != text {
			t.Errorf("\n got %q\nwant %q", got, text)
		}
	}
}

func TestIsKey(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "password DB_PASSWORD dbPwd PASS db.pass password2 pwd_prod fs.s3a.secret.key accessKey api-key auth_token 数据库密码",
		false: "user key sort_key bypass passenger password-file password_length is_pass OLDPWD token_count users_password.id",
	} {
		for name := range strings.FieldsSeq(names) {
			if IsKey(name) != want {
				t.Errorf("IsKey(%q) = %v", name, !want)
			}
		}
	}
}

const plainSQL = `insert overwrite table dws.user_day partition (dt = '2024-05-01') -- 用户日汇总
select o.user_id, sum(o.amount - o.discount) as paid, count(distinct o.order_id) as orders, max(u.city_name)
from dwd.orders o left join dim.users u on o.user_id = u.user_id where o.state in ('paid', 'sent') group by o.user_id;
`

func TestPlainTextCostsNoAllocation(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { Mask(plainSQL + "select sort_key, password from t") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzMask(f *testing.F) {
	for _, form := range forms {
		f.Add(fill(form, "s3cret"))
	}
	f.Add("select md5('a', \\\"b\\\", ''c''), s3('u', 'k', 's') where phone in (1) and a = '1 (415) 555-0132' -- login a/b 'c@d.org'")
	f.Fuzz(func(t *testing.T, text string) {
		for _, masked := range []string{Known{}.In(text).Mask(text), MaskData(text, Quoting{}), MaskData(text, Quoting{true, true})} {
			if len(masked) != len(text) {
				t.Fatalf("%q became %q", text, masked)
			}
			for i := range len(text) {
				if masked[i] != text[i] && (masked[i] != '*' || text[i] == '\n') {
					t.Fatalf("%q became %q", text, masked)
				}
			}
		}
	})
}

func BenchmarkMask(b *testing.B) {
	text := strings.Repeat(plainSQL, 4)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Mask(text)
	}
}

// Each text would take quadratic time if a rule went back over it, or on to its end, at every cue.
func BenchmarkRepeatedCues(b *testing.B) {
	for _, piece := range []string{"md5(", "s3('a',", "phone in (1,", "a@b.", "-- login ", "1 ", "password string (", "phone, ", "?sig=", "'", "conn ", ".logon "} {
		text := strings.Repeat(piece, 1<<20/len(piece))
		b.Run(piece, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				MaskData(text, Quoting{})
			}
		})
	}
}
