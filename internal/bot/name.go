package bot

var (
	givenNames = []string{
		"Alder", "Briar", "Cedric", "Dara", "Elowen", "Finch", "Greta", "Hale", "Isolde", "Juno",
		"Kestrel", "Lark", "Mirren", "Nico", "Odette", "Piper", "Quill", "Rowan", "Sorrel", "Tamsin",
		"Ulric", "Vesper", "Wren", "Xanthe", "Yarrow", "Zora", "Ansel", "Bryn", "Clover",
	}
	familyStarts = []string{"Ash", "Bram", "Cold", "Dun", "Fern", "Gold", "Hart", "Moss", "Oak", "Rush", "Thorn", "West", "Yew"}
	familyEnds   = []string{"brook", "combe", "dale", "field", "ford", "gate", "hill", "marsh", "wick", "wood", "worth"}
)

// Name makes up a character's name. The lists' lengths share no factor, so the
// names of 4,147 numbers in a row all differ.
func Name(number int) string {
	return givenNames[number%len(givenNames)] + " " + familyStarts[number%len(familyStarts)] + familyEnds[number%len(familyEnds)]
}
