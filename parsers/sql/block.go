package sql

import (
	"fmt"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
)

// compound reads a statement that holds others, or gives nil.
func (p *Parser) compound() *Parsed {
	read := p.compoundRule()
	if read == nil {
		return nil
	}
	if p.blocks >= maxBlocks {
		first := p.steering(1)
		for p.at = p.last(); p.ready(); {
			p.at = p.last()
		}
		return p.problem(first, graph.GapLimit, fmt.Sprintf("blocks nest more than %d deep; the rest of the batch is not read", maxBlocks))
	}
	p.blocks++
	whole := read(p)
	p.blocks--
	return whole
}

func (p *Parser) compoundRule() func(*Parser) *Parsed {
	language, word := p.language, p.peek(0)
	switch {
	case language == noLanguage:
		return nil
	case p.routineWord() >= 0:
		return (*Parser).definition
	case word == "do" && language.ExecuteIsText:
		return (*Parser).doBlock
	case p.blocks == 0 && !language.BlocksInScripts, p.peek(1) == ":=":
		return nil
	case p.labelWords() > 0:
		return (*Parser).labelled
	}
	switch word {
	case "begin":
		if p.opensBlock() {
			return (*Parser).block
		}
	case "declare":
		if language.DeclareSections {
			return (*Parser).block
		}
		if p.peek(2) == "handler" && p.peek(3) == "for" {
			return (*Parser).handler
		}
	case "if", "case":
		if language.OneStatementArm {
			return (*Parser).bareIf
		}
		return (*Parser).branches
	case "while", "for", "foreach", "loop", "repeat", "forall":
		return (*Parser).loop
	}
	return nil
}

// opensBlock tells a block's BEGIN from a transaction's.
func (p *grammar) opensBlock() bool {
	if p.ahead(1).kind == endToken {
		return p.language.Batches
	}
	if !isAny(p.peek(1), "work", "tran", "transaction", "distributed", "dialog", "conversation", "isolation", "name", "query", "logging") {
		return true
	}
	return isAny(p.peek(2), ":=", ".", "(") && !p.language.Batches
}

// labelWords counts the tokens of <<label>> or label:, or gives 0.
func (p *grammar) labelWords() int {
	switch {
	case p.is("<") && p.peek(1) == "<" && p.isName(2) && p.peek(3) == ">" && p.peek(4) == ">":
		return 5
	case p.peek(1) == ":" && p.isName(0) && (p.language.Batches || isAny(p.peek(2), "begin", "loop", "while", "repeat", "for", "if", "case")):
		return 2
	}
	return 0
}

func (p *Parser) labelled() *Parsed {
	words := p.labelWords()
	first := p.at
	p.at += (words - 1) / 2
	labelled := &Labelled{Name: p.identifier()}
	p.at = first
	head := p.steering(words)
	if !p.language.Batches && p.compoundRule() != nil {
		labelled.Inner = p.compound()
	}
	return p.holder(head, labelled)
}

// block: [DECLARE declarations] BEGIN statements [EXCEPTION handlers] END, or BEGIN TRY ... END CATCH.
func (p *Parser) block() *Parsed {
	block := &Block{}
	if p.is("begin") {
		return p.holder(p.blockBody(block, nil), block)
	}
	head := p.steering(1)
	block.Body = p.declarations()
	p.blockBody(block, head)
	return p.holder(head, block)
}

// blockBody reads from BEGIN on, and gives that piece. What has been declared is already in the block.
func (p *Parser) blockBody(block *Block, opened *Parsed) *Parsed {
	if !p.ready() || !p.is("begin") {
		block.Body = append(block.Body, p.problem(opened, graph.GapSyntax, "this has no BEGIN"))
		return opened
	}
	words, tries := 1, p.peek(1) == "try" && p.language.Batches
	switch {
	case tries, p.peek(1) == "catch" && p.language.Batches:
		words++
	case p.peek(1) == "atomic":
		if words++; p.peek(2) == "with" && p.peek(3) == "(" && p.ahead(3).partner > 0 {
			words = int(p.ahead(3).partner) + 1 - p.at
		}
	case p.peek(1) == "not" && p.peek(2) == "atomic":
		words += 2
	}
	begin := p.steering(words)
	outer := p.innermost
	p.innermost = block
	block.Body = append(append(block.Body, begin), p.body()...)
	p.innermost = outer
	if p.ready() && p.is("exception") {
		for p.steering(1); p.ready() && p.is("when"); {
			p.steering(min(p.find(p.at, "then")+1, p.last()) - p.at)
			block.Handlers = append(block.Handlers, p.body())
		}
	}
	block.Body = p.closing(begin, "", block.Body)
	if tries && p.follows("begin") && p.peek(1) == "catch" {
		block.Handlers = append(block.Handlers, []*Parsed{p.part()})
	}
	return begin
}

// follows reports whether the next statement starts with a word. It makes no tokens of one that does not.
func (p *Parser) follows(word string) bool {
	if (len(p.tokens) == 0 || p.done()) && p.pending == "" {
		next := p.blank(p.script, p.resume)
		for byteAt(p.script, next) == ';' {
			next = p.blank(p.script, next+1)
		}
		if rest := p.script[next:]; len(rest) < len(word) || !strings.EqualFold(rest[:len(word)], word) {
			return false
		}
	}
	return p.ready() && p.is(word)
}

// doBlock: DO [LANGUAGE name] string.
func (p *Parser) doBlock() *Parsed {
	body, language := -1, ""
	head := p.piece(p.quotedBodyEnd(p.at+1), 0, func() Statement {
		for p.at++; !p.done(); {
			if p.take("language") {
				language = p.label()
			} else {
				body = p.at
				p.at++
			}
		}
		if body < 0 || p.tokens[body].kind != stringToken {
			p.fail("a string")
		}
		if !isAny(language, "", "plpgsql") {
			return &Opaque{Verb: "anonymous block"}
		}
		return &Other{Verb: "do"}
	})
	if _, reads := head.Statement.(*Other); !reads {
		return head
	}
	block := &Block{Body: []*Parsed{head}}
	p.inString(body, func() { block.Body = append(block.Body, p.toEnd()...) })
	return p.holder(head, block)
}

// test reads the word at hand and the condition after it, up to an index.
func (p *Parser) test(end, after int) *Parsed {
	return p.piece(end, after, func() Statement {
		if p.at++; p.skim || p.done() && p.peek(-1) == "case" {
			p.at = p.last()
			return &Evaluate{}
		}
		if p.language.ExecuteIsText && p.find(p.at, "from") < p.last() {
			return &Assign{Sets: []Assigned{{From: p.value()}}}
		}
		return &Evaluate{Exprs: p.exprList()}
	})
}

// testBefore reads a condition that a word ends.
func (p *Parser) testBefore(words ...string) *Parsed {
	end := p.find(p.at+1, words...)
	if end == p.last() {
		return p.lacking(words[0])
	}
	return p.test(end, 1)
}

func (p *Parser) lacking(word string) *Parsed {
	return p.piece(p.last(), 0, func() Statement {
		p.at = p.last()
		p.fail(strings.ToUpper(word))
		return nil
	})
}

// branches: IF test THEN ... {ELSIF test THEN ...} [ELSE ...] END IF, or CASE [subject] {WHEN test THEN ...} ... END CASE.
func (p *Parser) branches() *Parsed {
	s, kind := &If{}, p.peek(0)
	var head *Parsed
	if kind == "case" {
		s.Subject = p.test(p.find(p.at+1, "when"), 0)
		head = s.Subject
	}
	for more := kind == "if" || p.is("when"); more; more = p.ready() && (kind == "if" && (p.is("elsif") || p.is("elseif")) || kind == "case" && p.is("when")) {
		test := p.testBefore("then")
		if head == nil {
			head = test
		}
		s.Arms = append(s.Arms, Arm{Test: test, Body: p.body()})
	}
	if p.ready() && p.is("else") {
		p.steering(1)
		s.Arms = append(s.Arms, Arm{Body: p.body()})
	}
	if s.Arms == nil {
		s.Arms = []Arm{{}}
	}
	last := &s.Arms[len(s.Arms)-1]
	last.Body = p.closing(head, kind, last.Body)
	return p.holder(head, s)
}

// bareIf: IF test statement [ELSE statement].
func (p *Parser) bareIf() *Parsed {
	s := &If{}
	for {
		s.Arms = append(s.Arms, Arm{Test: p.test(p.bareTestEnd(), 0), Body: p.one()})
		if !p.follows("else") {
			break
		}
		if p.steering(1); !p.is("if") {
			s.Arms = append(s.Arms, Arm{Body: p.one()})
			break
		}
	}
	return p.holder(s.Arms[0].Test, s)
}

func (p *grammar) bareTestEnd() int {
	if !p.language.Batches && p.ahead(1).partner > 0 {
		return int(p.ahead(1).partner) + 1
	}
	return p.unterminatedEnd()
}

// one reads a single statement as a body.
func (p *Parser) one() []*Parsed {
	if !p.ready() || p.divides() && !p.is("create") && !p.is("alter") {
		return nil
	}
	return p.lists.Append(nil, p.part())
}
