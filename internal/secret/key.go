package secret

import (
	"slices"
	"strings"
)

// IsKey reports whether an option, column or variable of this name holds a secret.
func IsKey(name string) bool { return classify(name) >= weakKey }

type keyClass uint8

const (
	notKey      keyClass = iota
	personalKey          // a column whose values identify a person
	weakKey              // a secret as an option, but ordinary data as a column: token, pass
	passwordKey          // a secret wherever it is given a value
)

var (
	passwordWords = []string{"password", "passwd", "passphrase", "pwd", "pswd", "密码", "口令"}
	weakEndings   = []string{
		"secret", "token", "credential", "credentials", "authorization", "authuserinfo", "sshpass", "dbpass", "storepass",
		"keypass", "userpass", "sqlpass", "secretkey", "accesskey", "apikey", "privatekey", "accountkey", "authkey",
		"encryptionkey", "secretid", "密钥", "aeskey", "deskey", "rsakey", "cryptkey", "decryptionkey", "cipherkey", "hmackey",
		"signkey", "signingkey", "masterkey", "symmetrickey", "licensekey", "sharedkey", "appkey", "accesskeyid", "accessid",
		"salt", "saltkey", "pepper",
	}
	personalEndings = []string{
		"phone", "phoneno", "phonenum", "phonenumber", "mobile", "mobileno", "mobilenum", "mobilenumber", "email", "emailaddress",
		"idcard", "idnumber", "cardno", "cardnum", "cardnumber", "creditcard", "certno", "passport", "passportno", "passportnumber",
	}
	// These are too short to be looked for as the end of any name.
	personalWords = []string{"tel", "mail", "ssn", "iban", "id_no", "idno"}
	// In a URL's query these too hold a secret.
	urlKeys = []string{"sig", "sign", "signature", "x-amz-signature", "x-goog-signature", "x-oss-signature", "q-signature", "key", "auth"}
	// A name that starts or ends so says something about a password without holding it.
	harmlessStarts  = []string{"is", "has", "if", "no", "need", "use", "ask", "skip"}
	harmlessEndings = []string{
		"file", "alias", "path", "dir", "env", "id", "type", "flag", "status", "length", "len", "policy", "time", "date",
		"at", "days", "count", "cnt", "num", "times", "expired", "changed", "enabled", "required", "field", "column",
		"stdin", "provider", "algorithm", "reset", "log", "name", "table",
	}
)

func classify(name string) keyClass {
	var buffer [64]byte
	name = strings.TrimRight(name, "0123456789_ ")
	letters := string(appendLetters(buffer[:0], name[max(0, len(name)-32):]))
	last := byteAt(letters, len(letters)-1)
	ends := func(word string) bool { return word[len(word)-1] == last && strings.HasSuffix(letters, word) }
	own := name[strings.LastIndexByte(name, '.')+1:]
	first, _, several := strings.Cut(own, "_")
	switch {
	case several && isOneOf(first, harmlessStarts...), strings.HasPrefix(own, "no-"), own == "OLDPWD":
		return notKey
	case slices.ContainsFunc(passwordWords, ends):
		return passwordKey
	case slices.ContainsFunc(weakEndings, ends), isOneOf(lastWord(name), "pass", "pw"), strings.Contains(name, ".account.key."):
		return weakKey
	case slices.ContainsFunc(personalEndings, ends), isOneOf(lastWord(name), personalWords...), isOneOf(own, personalWords...):
		return personalKey
	case isOneOf(lastWord(name), harmlessEndings...):
		return notKey
	}
	for part := range strings.FieldsFuncSeq(own, func(r rune) bool { return r == '_' || r == '-' }) {
		if isOneOf(part, passwordWords...) { // PASSWORD_PROD
			return weakKey
		}
	}
	return notKey
}

// appendLetters appends name in lower case, without the marks between its words.
func appendLetters(to []byte, name string) []byte {
	for i := range len(name) {
		if c := name[i]; c >= 0x80 {
			to = append(to, c)
		} else if isLetter(c) {
			to = append(to, c|0x20)
		}
	}
	return to
}

// lastWord gives the last word of a name in snake, kebab, dotted or camel case.
func lastWord(name string) string {
	i := len(name)
	for i > 0 && isLetter(name[i-1]) {
		i--
		if name[i] < 'a' && i > 0 && name[i-1] >= 'a' {
			break
		}
	}
	return name[i:]
}
