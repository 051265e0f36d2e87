package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var (
	// The commonest words of chat, the commonest first. Made-up words form the long tail.
	everydayWords = strings.Fields(`the you i to a is it lol and that in me what no ok for on my this
		are we go can have do so not yes here at get where with just need anyone up there how help now
		want come one who good all out gg thanks wait back see know got quest tower bridge gold sword
		party boss north south cave river trade selling buying level map lag server please nice sorry
		again later tonight guild waystone plaza wall jump stuck follow ready team noob cheater idiot
		привет спасибо こんにちは ありがとう café déjà 😀 👍`)
	syllables = strings.Fields(`an ar ba bel bo bra cor da del dra el en fa fen gar gi gor ha hel il in
		is jo ka kel ki la len li lor lu ma mer mi mor na nel ni nor o or pa per qui ra ren ri ro sa
		sel sha si sol ta ter tha ti tor u ul va vel vi wen wyn xa ya yor za zel zo`)
	epithets = strings.Fields(`Dark Shadow Dragon Wolf Storm Fire Night Iron Silver Moon Star Frost Red Swift Zoë Иван さくら`)
	surnames = strings.Fields(`smith garcia mueller rossi kim silva nguyen ivanov tanaka patel jones novak dubois chen lopez`)
	domains  = strings.Fields(`gmail.example outlook.example yahoo.example icloud.example proton.example web.example`)
)

const vocabulary = 200_000

// inventor makes up names, emails and chat with the skew of real ones. A seed decides them all.
type inventor struct {
	*rand.Rand
	wordRank, domainRank *rand.Zipf
}

func newInventor(seed uint64) inventor {
	random := rand.New(rand.NewPCG(seed, 0))
	return inventor{random, rand.NewZipf(random, 1.15, 3, vocabulary-1), rand.NewZipf(random, 1.8, 1, 20_000)}
}

func (in inventor) pick(from []string) string { return from[in.IntN(len(from))] }

// spell gives each number a word of its own.
func spell(n int) string {
	var word strings.Builder
	for n += len(syllables); n > 0; n /= len(syllables) {
		word.WriteString(syllables[n%len(syllables)])
	}
	return word.String()
}

// word returns the word of that rank in frequency.
func word(rank int) string {
	if rank < len(everydayWords) {
		return everydayWords[rank]
	}
	return spell(rank)
}

func (in inventor) line() string {
	words := make([]string, 1+in.IntN(4)+in.IntN(7))
	for i := range words {
		words[i] = word(int(in.wordRank.Uint64()))
	}
	return strings.Join(words, " ") + in.pick([]string{"", "", "", "", "?", "!", "..."})
}

func (in inventor) name() string {
	name := spell(in.IntN(1 << (10 + in.IntN(13))))
	name = strings.ToUpper(name[:1]) + name[1:]
	switch in.IntN(6) {
	case 0:
		return in.pick(epithets) + name
	case 1:
		return name + " " + in.pick(epithets)
	case 2:
		return fmt.Sprint(name, in.IntN(1000))
	}
	return name
}

// email is unique to the account.
func (in inventor) email(account int) string {
	rank := int(in.domainRank.Uint64())
	domain := spell(rank) + ".example"
	if rank < len(domains) {
		domain = domains[rank]
	}
	if in.IntN(2) == 0 {
		return fmt.Sprintf("%s.%s%d@%s", spell(in.IntN(3000)), in.pick(surnames), account, domain)
	}
	return fmt.Sprintf("%s%d@%s", spell(in.IntN(200_000)), account, domain)
}

// busy picks one of 1 to n. A few are picked very often, as a few players do most of the playing.
func (in inventor) busy(n int) int {
	skewed := in.Float64() * in.Float64() * in.Float64()
	return 1 + int(skewed*skewed*float64(n))
}
