"""English forms that no stemmer undoes. A question says "did buy", and its answer "bought"."""

# Left out where the form is as often another word: left, saw, rose, bit, felt, lay, ground.
_FORMS = """become became|begin began begun|bite bitten|blow blew blown|break broke broken|bring brought
|build built|burn burnt|buy bought|catch caught|child children|choose chose chosen|come came|deal dealt
|dig dug|draw drew drawn|drink drank drunk|drive drove driven|eat ate eaten|fall fell fallen|feed fed
|fight fought|find found|fly flew flown|foot feet|forget forgot forgotten|freeze froze frozen|give gave given
|go went gone goes|grow grew grown|hang hung|hear heard|hide hid hidden|hold held|keep kept|knife knives
|learn learnt|lend lent|lose lost|make made|man men|mean meant|meet met|mouse mice|pay paid|person people
|rebuild rebuilt|ride rode ridden|ring rang|run ran|say said|see seen|seek sought|sell sold|send sent
|shake shook|shelf shelves|shoot shot|sing sang sung|sit sat|sleep slept|speak spoke spoken|spend spent
|stand stood|steal stole stolen|stick stuck|swim swam|take took taken|teach taught|tear tore torn
|think thought|throw threw thrown|tooth teeth|understand understood|wake woke|wear wore worn|wife wives
|win won|woman women|write wrote written"""

IRREGULAR = {form: word for word, *forms in map(str.split, _FORMS.split("|")) for form in forms}
