"""Tell the texts that say nothing, such as "N/A" and "no comment", from short answers.

A text says nothing if it is made only of the phrases below, with any padding around them. So
"Sorry, nothing to add" does, and "Nothing works" and "Nothing, the crew were kind" do not.
"""

import functools
import re
import unicodedata
from itertools import product

from .scripts import EMOJI, marks

MAX_CHARACTERS = 100

# Commas separate the phrases, and slashes the choices for one word. "_" is no word.
_PHRASES = (
    # English
    "n a, na, n app, n k, nil/nill/null/nan/none/nope/nah/no/nothing/nothin/nuthin/nowt/zilch,"
    "not a thing, not really, no thanks, not applicable/aplicable/available/relevant/known,"
    "not answered/provided/given/stated/specified/asked/completed/entered/recorded/disclosed,"
    "does/did not apply, doesnt/didnt apply, inapplicable/unanswered/undefined/unknown/blank,"
    "left blank, no/nothing/none _/further/other/more/additional comment/comments/coment/coments,"
    "no _/further/other/more/additional answer/response/feedback/remark/remarks/opinion/thoughts,"
    "no _/further/other/more/additional suggestion/suggestions/idea/ideas/input/clue,"
    "no answer/response/comment/comments/reason given/provided/left/made/entered/recorded,"
    "no particular/specific/special reason, no reason, did not answer/respond/comment/say,"
    "didnt answer/respond/comment/say, refused/declined/skip/skipped/pass, wants to skip,"
    "refused/refuse/declined/decline/unable to answer/comment/say/respond, hard/difficult to say,"
    "prefer/rather not _/to say/answer/comment, dont/not want/wish to say/answer/comment,"
    "idk/dk/rf/dunno/unsure/ditto, dont/not _/really know/remember/recall, not _/too/really sure,"
    "cant/cannot/couldnt _/really say/comment/answer/remember/recall/think, can not say/comment,"
    "cant/cannot/couldnt/not _/really think of anything/any/one, not that i know/think of,"
    "not that i can think of, dont/not have any/a/an _/comment/comments/opinion/suggestions/idea,"
    "dont/not have anything, nothing/none comes/springs to mind, not at this/the time/moment,"
    "see/as/per _/my/the above/previous/before/below/earlier _/answer/answers/comment/comments,"
    "see/as/per _/my/the above/previous/last response/question/answer, see answer/comment above,"
    "same _/answer as above/before/previous, as stated/said/mentioned above/before/previously,"
    "as per above/previous, already answered, answered above/already, unreadable/illegible,"
    "asdf/qwerty,"
    # German and Dutch
    "k a, ka, keine/kein _/weiteren/weitere angabe/angaben/kommentar/kommentare/antwort/ahnung,"
    "keine _/weiteren meinung/anmerkung/anmerkungen/idee/vorschlage, keine/nichts/nix/nein,"
    "weiss _/ich nicht, nicht zutreffend, trifft nicht zu, entfallt, siehe/wie oben, s o,"
    "fallt _/mir nichts ein, mir fallt nichts ein, nichts hinzuzufugen, n v t, nvt/niets/niks/nee,"
    "geen _/commentaar/mening/idee/antwoord/opmerking/opmerkingen, weet _/ik/het niet, zie boven,"
    "niet van toepassing,"
    # French, Spanish, Portuguese and Italian
    "r a s, ras/nsp/rien/non/neant/aucun/aucune/idem, rien a dire/signaler/ajouter/declarer,"
    "sans/aucun/aucune commentaire/commentaires/objet/avis/opinion/reponse/remarque/idee,"
    "pas de commentaire/commentaires/reponse/remarque, pas davis, _/ne sais/sait pas, non merci,"
    "non applicable/concerne/renseigne, voir ci dessus, nada/ninguno/ninguna/ningun, ns nc/nr, n c,"
    "sin/ningun comentario/comentarios/respuesta/opinion, no _/lo se/sabe, ni idea, ver arriba,"
    "no aplica/aplicable/contesta/responde/procede, no tengo/hay comentarios,"
    "nada que decir/anadir/agregar/comentar, nao/nenhum/nenhuma, nao sei/sabe/respondeu/aplicavel,"
    "sem/nenhum comentario/comentarios/resposta/opiniao, nao se aplica, ver acima,"
    "nada a declarar/dizer/acrescentar/comentar, niente/nulla/nessuno/nessuna, non _/lo so/saprei,"
    "nessun/nessuna commento/risposta, niente/nulla da dire/aggiungere/segnalare, vedi sopra,"
    "non applicabile/risponde,"
    # Nordic languages, Polish, Turkish, Russian and Indonesian
    "ingen/inga/inget _/kommentar/kommentarer, ingenting/intet/nej/nei, vet inte/ikke/ej, ved ikke,"
    "ei kommentteja/kommentoitavaa/mitaan, en osaa sanoa, en tieda, eos, nie dotyczy/wiem, nic,"
    "brak _/uwag/odpowiedzi/komentarza/zdania, bez komentarza/uwag, _/yorum/fikrim/cevap yok,"
    "bilmiyorum, нет _/комментариев/ответа, без комментариев, не знаю, ничего,"
    "затрудняюсь ответить, tidak ada/tahu _/komentar,"
    # Chinese, Japanese, Korean and Arabic
    "无/無/没有/沒有/暂无/暫無/不知道/不清楚/不适用/不適用/同上/无意见/没意见/無意見/无可奉告,"
    "此用户没有填写评价/此用户未填写评价内容/なし/無し/特になし/特に無し/特にない/特にありません,"
    "ありません/わからない/わかりません/無回答/該当なし/없음/없습니다/없어요/모름/무응답,"
    "해당 없음, 해당없음, لا يوجد/تعليق/شيء/اعرف/ادري"
)
_PADDING = (
    "i/im/id/ive/am/do/can/have/would/just/really/sorry/thanks/please/absolutely/honestly/else,"
    "more/further/specific/much/yet/now/here/today/currently/um/hmm/well/respondent,"
    "thank you, at all/present, at this/the time/moment/point/stage, for/right now, so far,"
    "in particular, to add/say/report/comment/mention/note/share/suggest, to be honest, there is,"
    "_/that i can think of, _/that comes to mind, from/for/to me, ich/danke/leider/gar/je/merci/ik,"
    "de particulier/special, gracias/mas, en particular, por ahora, obrigado/obrigada/grazie"
)
# In brackets, these are what an export writes for a cell that has no text.
_PLACEHOLDER = re.compile(
    r"[\[(<{]\s*(?:empty|missing|deleted|removed|redacted|inaudible|not set)\s*[\])>}]"
    r"|#(?:name\?|(?:value|ref|null|num|div/0)!)|x+|0",
    re.I,
)
_ONLY_PUNCTUATION = re.compile(r"[\s\u200b\ufeff.,?!*_/\\'\"~#…。，、？¿·•‐-―−－-]*")  # not :( or +
_WORD = re.compile(f"[^\\W_]+|[{EMOJI}]|:-?[()]")
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f\u064b-\u0655'’`´]")


def says_nothing(text: str) -> bool:
    """Whether the whole of `text` is a way of giving no answer."""
    if len(text := text.strip()) > MAX_CHARACTERS:
        return bool(_ONLY_PUNCTUATION.fullmatch(text))
    phrases, vocabulary = _phrases()
    first = text.partition(" ")[0]
    if first.isascii() and first.isalpha() and first.lower() not in vocabulary:  # only for speed
        return bool(_PLACEHOLDER.fullmatch(text))
    if _ONLY_PUNCTUATION.fullmatch(text) or _PLACEHOLDER.fullmatch(text):
        return True
    if not vocabulary.issuperset(words := _words(text)):  # only for speed
        return False
    # Where each run of phrases and padding from the first word ends, and whether it has a phrase.
    runs = {(0, False)}
    for stop in range(1, len(words) + 1):
        for start, has_phrase in list(runs):
            if words[start:stop] in phrases:
                runs.add((stop, has_phrase or phrases[words[start:stop]]))
    return (len(words), True) in runs


def wording(text: str) -> str:
    """`text` without its letter case, spacing and punctuation, unless it is all punctuation."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return _not_words(plain.isascii()).sub("", plain) or "".join(plain.split())


@functools.cache
def _not_words(ascii_only: bool) -> re.Pattern[str]:
    return re.compile(r"[\W_]+" if ascii_only else f"(?:_|[^\\w{marks()}{EMOJI}])+")


def _words(text: str) -> tuple[str, ...]:
    plain = _ACCENTS_AND_APOSTROPHES.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return tuple(_WORD.findall(plain))


@functools.cache
def _phrases() -> tuple[dict[tuple[str, ...], bool], frozenset[str]]:
    """The words of each phrase (True) and each padding (False), and the set of those words."""
    phrases = {
        _words(" ".join(words)): is_phrase
        for is_phrase, entries in ((False, _PADDING), (True, _PHRASES))
        for entry in entries.split(",")
        for words in product(*(choices.split("/") for choices in entry.split()))
    }
    return phrases, frozenset(word for words in phrases for word in words)
