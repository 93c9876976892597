package live

import (
	"strings"
	"testing"
)

func TestAnAddressNeverShowsItsPassword(t *testing.T) {
	for url, want := range map[string]string{
		"postgres://ann:hunter2@db1/app":                 "postgres://ann@db1/app",
		"POSTGRESQL+psycopg2://ann:hun@ter2@db1:5/app/":  "postgres://ann@db1:5/app",
		"jdbc:mariadb://db1/a?user=ann&password=hunter2": "mysql://ann@db1/a",
		"mysql://ann:hunter%2F2@db1?socket=/run/my.sock": "mysql://ann@db1/?socket=/run/my.sock",
		"postgres://ann:123/hunter2@db1/app":             "malformed",
		"postgres://ann:hunter#2@db1/app":                "malformed",
		"postgres://ann:1?hunter2@db1/app":               "malformed",
		"postgres://ann:%hunter2@db1/app":                "malformed",
		"postgres://ann:hunter2/app":                     "malformed",
		"mysql://db1/app;password=hunter2":               "malformed",
		"mysql://db1/app?password=a&hunter2":             "takes only the parameters",
		"mysql://db1/app?allowAllFiles=true":             "takes only the parameters",
		"mysql://db1/app?timeout=hunter2":                "is a duration",
		"oracle://ann:hunter2@db1/app":                   "no other kind is read",
	} {
		var got string
		if address, err := Parse(url); err != nil {
			got = err.Error()
		} else {
			got = address.String()
		}
		if !strings.Contains(got, want) || strings.Contains(got, "ter2") {
			t.Errorf("%s gave %q, want %q", url, got, want)
		}
	}
}

func TestGrants(t *testing.T) {
	all := readGrants([]string{
		"GRANT `analyst` TO `ann`@`%`",
		"GRANT SELECT, EVENT ON *.* TO `ann`@`%`",
		"REVOKE EVENT ON `hr`.* FROM `ann`@`%`",
		"GRANT ALL PRIVILEGES ON `shop\\_%`.* TO `analyst`",
		"GRANT TRIGGER ON `crm`.`leads` TO `ann`@`%`",
	})
	for asked, want := range map[[2]string]bool{
		{"hr", "SELECT"}: true, {"hr", "EVENT"}: false, {"crm", "EVENT"}: true, {"crm", "TRIGGER"}: false, {"shop_eu", "TRIGGER"}: true, {"shops", "TRIGGER"}: false,
	} {
		if got := all.allow(asked[0], "*", asked[1]); got != want {
			t.Errorf("%v: got %v", asked, got)
		}
	}
}
