package secret

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

var marked = regexp.MustCompile(`«[^»]*»`)

// wantMasked checks that just what stands in « » is masked, wherever in a text it lies.
func wantMasked(t *testing.T, mask func(string) string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		for padding := range 6 {
			text := strings.Repeat("\n", padding) + text
			want := marked.ReplaceAllStringFunc(text, func(s string) string { return strings.Repeat("*", len(s)-len("«»")) })
			if got := mask(strings.NewReplacer("«", "", "»", "").Replace(text)); got != want {
				t.Errorf("\n got %q\nwant %q", got, want)
				break
			}
		}
	}
}

func TestOptionsAndEngineArguments(t *testing.T) {
	wantMasked(t, Mask,
		"using es options ('es.net.http.auth.user' 'etl', 'es.net.http.auth.pass' '«k9»')",
		"AES_KEY='«ab/c d+==»'; SALT=«n4cl»",
		"engine = MySQL('db:3306', 'shop', 'orders', 'etl', '«k9»')",
		"create database d engine = PostgreSQL('db:5432', 'shop', 'etl', '«k9»')",
		"select * from remote('h:9000', shop.orders, 'etl', '«k9»') join mysql(named, table = 't')",
		"select * from s3('https://b.example.com/a.csv', '«AK»', '«k9»', 'CSV') union select * from s3('https://b/a', 'CSV')",
		"select * from openrowset('SQLNCLI', 'srv';'«sa»';'«k9»', 'select 1')",
		"copy t from 's3://b/k' credentials '«aws_access_key_id=AK;aws_secret_access_key=k9»'",
		"copy t from 's3://b/k' access_key_id '«AK»' secret_access_key '«k9»'",
		"declare @password nvarchar(max) = N'«k9»'; v_api_key constant varchar2(30) := '«k9»'; declare token string default '«k9»'",
		":setvar password «k9»\n\\set db_password '«k9»'",
		"select {% set token = '«k9»' %} {{ env_var('DB_PASSWORD', '«k9»') }} from t",
		".LOGON td/etl,«k9»;",
		"connect scott/«tiger»\nselect a from t\nconnect by prior id = parent",
	)
}

func TestSignaturesInURLs(t *testing.T) {
	wantMasked(t, Mask,
		"load 'https://a.blob.example.net/c/f?sv=2024&sig=«k%2F9»&se=2025'",
		"https://b.example.com/k?X-Amz-Credential=«AK/x»&X-Amz-Signature=«f00d»",
		"curl 'https://hook.example.com/send?key=«k9»&amp;sign=«k8»'",
		"select sign(a), signature, key from t where sig=1",
	)
}

func TestLoginsInComments(t *testing.T) {
	wantMasked(t, Mask,
		"select 1 -- login: etl/«hunter»\nfrom t1",
		"select 1 /* login = etl / «hunter» */ from t1",
		"-- user etl, password «Hunter2»\nselect a1",
		"# the password is «hunter»",
		"-- 账号 etl 密码 «abc123»",
		"-- the password is hashed before it is stored",
		"(a int comment 'password is «hunter»', b int comment 'login success/failure in 30d since 2024-05-01', c123456 int)",
		"(a int comment 'password, in sha256', b int comment 'the password is hashed')",
		"select login, pass, a1b2 from t",
	)
}

func TestKeysAndSalts(t *testing.T) {
	wantMasked(t, Mask,
		"select aes_decrypt(unbase64(phone), '«k9x»', 'GCM', 'DEFAULT') p, 'kept' from t",
		"select md5(concat_ws('|', id, '«pepper»', date_format(d, 'yyyy-MM-dd'), get_json_object(j, '$.a')))",
		"select sha2(id || \"«n4cl»\", 256), hash(id, «987654»), HASHBYTES('SHA2_256', N'«n4cl»' + a)",
		"select lib.sm4_encode(a, '«0123456789abcdef»'), pgp_sym_encrypt(a, '«it\\'s»'), EncryptByPassPhrase('«a b c»', a)",
		"exec('select hmac(a, ''«k9x»'') from t')",
		`hive -e "select aes_encrypt(a, \"«k9x»\")"`,
		"select md5(coalesce(j ->> 'name', m['city'], '_key_null_')), j->>'phone' as phone",
		"distributed by hash(id) buckets 8 comment 'kept'",
		"select shape('kept'), shared('kept') from t",
	)
}

func TestPersonalData(t *testing.T) {
	wantMasked(t, Mask,
		"where a = '«ann+x@example.org»' or a in ('«b@example.co.uk»,«c@example.org»') -- ask «dee@example.org».",
		"where a in ('«+1 (415) 555-0132»', '«020 7946 0958»', '«078-05-1120»', «13812345678», '«11010519491231002X»')",
		"where a = «4111111111111111» or a = '«4111 1111 1111 1111»' or a like '%«13812345678»%' or b = 'call «13812345678» now'",
		"update u set phone='«x1»', `e_mail` = N'«x2»' where id_card in ('«x3»', «44») and u.mobile like '«138%»' and tel = «5550132»",
		"insert into u (id, phone_no) values (1, '«x4»'), (2, «5550132»)",
		"where dt = '2024-05-01' and h = '2024050112' and t > '2024-05-01 12:00:00' and u < '99991231235959' and e > 1714521600000",
		"where a < 9999999999 and b = '1000000000' and c = 3.14159265358 and ip = '192.168.100.200' and t_13812345678.a = 2147483647",
		"from t@link.example.com, 'abfss://box@account.example.net/x' where phone = other and is_mobile = '1' and hotel = 'a' and mobile = 1",
	)
}

func TestEveryWordHasACue(t *testing.T) {
	for _, word := range slices.Concat(passwordWords, weakEndings, personalWords, urlKeys, loginWords, cipherWords) {
		if nextCue("  "+word+"=", 0) < 0 && nextCue("  "+word+"(", 0) < 0 {
			t.Errorf("%s would never be looked at", word)
		}
	}
}

func TestKnownValues(t *testing.T) {
	known := Known{}.In("AES_KEY=${AES_KEY:-a/b+c==}\nhive --hivevar password=shop --hivevar day=20240501 --hivevar pass=1").
		Among(map[string]string{"api_token": "T0ken", "url": "jdbc:x://h?password=Pw99", "db": "sales"})
	wantMasked(t, known.Mask,
		"select f(a, '«a/b+c==»', '«shop»', 'x«T0ken»', '«Pw99»', 1, 20240501, 'sales') from shop.orders where password = '«other»'")
}

func TestEcho(t *testing.T) {
	const text = "select aes_encrypt(a 'open sesame')"
	wantMasked(t, func(message string) string { return MaskEcho(message, text, Mask(text)) }, `expected ")" after aes_encrypt, found "'«open» «ses»…"`)
}

func TestData(t *testing.T) {
	hive := Quoting{DoubleQuotes: true, Backslashes: true}
	wantMasked(t, func(sql string) string { return MaskData(sql, hive) },
		`insert into t partition (dt='«2024»') select "«a\"b»", «2.5» * x, «7L», c1, 2b, t.3c from s where n = '«Ann»' and k in («42», 0, 1) limit 10`,
		"select get_json_object(j, '$.a'), m['k'], a[2], named_struct('f', '«v»'), json_tuple(j, 'g'), cast(x as decimal(10, 2)) group by 2, 3 having y > «3»",
		"create table t (a int comment 'kept') location '/w/t' tblproperties ('k' = 'v', 'password' = '«k9»') as select '«v»'",
		"with c as (select '«v»') select `it's`, r'«\\»', '«v»' -- and n = '«Ann»' or id = «42», isn't it\n from c order by 2, f(a, «22»)",
		"add jar 'kept'; select array['«v»'], j->>'k', a > '«v»', '«never closed»",
	)
	wantMasked(t, func(sql string) string { return MaskData(sql, Quoting{}) }, `select "name", '«\»', '«it»''«s»', $$«v»$$ from "t 2"`)
	if got, want := MaskDataToTrace("set password=abc; select 42, 'v'", hive), "set password=000; select 00, '*'"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
