package migrations

import "testing"

func TestNames(t *testing.T) {
	for file, want := range map[string][2]bool{
		"db/V1_2__add.sql": {true}, "migrations/2024/add.sql": {true}, "m/002_x.up.sql": {true}, "steps/01_load.sql": {}, "migrations/views.sql": {},
		"U2__add.sql": {false, true}, "m/002_x.down.sql": {false, true}, "revert/add.sql": {false, true}, "ads/drill_down.sql": {},
	} {
		if got := [2]bool{Is(file), IsUndo(file)}; got != want {
			t.Errorf("%s: migration and undo are %v", file, got)
		}
	}
	if Key("V2__b.sql") >= Key("V10__a.sql") {
		t.Error("V10 runs before V2")
	}
}
