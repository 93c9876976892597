package secret

// A reader that has cut a text into tokens knows that most of them cannot show a secret, and can spare the masker the
// search through those.

// A Stretch is a range of bytes in a text.
type Stretch struct{ Start, End int }

// FewDigits is the length up to which a bare number is never masked for its digits.
const FewDigits = 8

// IsCue reports whether a word of letters, digits and underscores may show that a secret is near.
func IsCue(word string) bool {
	var room [32]byte
	if nextCue(string(append(append(append(room[:0], ' '), word...), ' ')), 0) >= 0 {
		return true
	}
	tail := word[max(0, len(word)-3):]
	if cueTable[cueHash(fourBytes(tail, 0))] == 0 {
		return false
	}
	for i := range len(cueEndings) {
		if nextCue(tail+cueEndings[i:i+1], 0) >= 0 {
			return true
		}
	}
	return false
}

// cueEndings has the marks that cues end with.
var cueEndings = func() (marks string) {
	for _, cue := range cues {
		if last := cue[3]; last < 0x80 && !isNameByte(last) && !isIn(last, marks+" ?") {
			marks += string(last)
		}
	}
	return marks
}()

// MaskBy is Mask for a text in which all but some stretches, in order, is made of blanks, marks other than quotes,
// numbers of FewDigits, and words that are no cue. The stretches count from an offset before the text.
func (k Known) MaskBy(text string, stretches []Stretch, offset int) string {
	const around = 3 // a cue or a number may reach out of a stretch
	m := masker{text: text}
	named, numbered := 0, 0
	for _, s := range stretches {
		if start, end := max(s.Start-offset-around, 0), min(s.End-offset+around, len(text)); start < end {
			named, numbered = m.namedValuesIn(named, start, end), m.personalNumbersIn(numbered, start, end)
		}
	}
	m.logins()
	m.shortFlags()
	return k.maskKnown(text, m.result())
}
