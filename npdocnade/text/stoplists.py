"""The built-in stop lists: our own for English, and those of stopwords-iso for other languages."""

import string

from ..common.errors import optional
from .languages import ENGLISH

# What splitting text at every punctuation mark leaves behind: letters, and 0 to 99.
NOISE = frozenset(string.ascii_lowercase).union(
    f"{number:0{width}}" for number in range(100) for width in (1, 2)
)

# scikit-learn's list has some words that carry a topic, and lacks what "didn't" leaves behind.
_TOPICAL = "amount bill bottom cry detail fill fire front interest mill side system thick thin top"
_EXTRA = (
    "s t ll ve don doesn didn isn aren wasn weren hasn haven hadn couldn wouldn shouldn "
    "does did doing just said says"
)
# Cleaned prose needs more changes: its contractions are whole, and often lack the apostrophe.
_TOPICAL_IN_PROSE = "call empty move name serious show"
_NEGATED = (
    "ai are ca could did does do had has have is might must need sha should was were wo would"
)
_FILLERS = (
    "im ive youre youve youll youd hes shes theyre theyve theyll weve thats theres whats heres "
    "itll let's y'all ya ur gonna wanna gotta having got gets getting gotten goes going went "
    "say saying like really actually quite maybe yes yeah oh ok okay lot lots shall ought "
    "unless till theirs anybody somebody everybody thing things able using make makes making "
    "come comes came took taken taking probably definitely absolutely certainly simply especially "
    "furthermore instead ago away far hi non pre vs et mr mrs rt "
    "uh um umm uhm erm mm mhm hmm huh"
)

# stopwords-iso has nouns, verbs and adjectives that an owner of the documents would look for.
_TOPICAL_IN = {
    "ar": "قوة زيارة لقاء عين أب أخ حار الوقت",
    "cs": "design email zprávy zpravy článek článku články clanek clanku clanky strana téma tema "
    "tipy dobrý chuti pozdě večer",
    "da": "far mand god godt",
    "de": "recht rechte rechten rechter rechtes gott mann mensch menschen ordnung schlecht satt "
    "suche startseite tat mittel zeit wissen dasein ernst ehrlich leicht gut gute guter gutes "
    "besser besten ei morgen uhr",
    "es": "trabajo trabajar trabaja trabajan trabajamos empleo emplear estado estados pais "
    "acuerdo cuenta tiempo horas valor verdad uso sal tarde mal peor mejor bueno buena buenos "
    "buenas general poder conocer despacio largo",
    "fr": "état avions droite dos essai force retour valeur personnes pièce parole mot sein mine "
    "tente voie bon beau cher chère chers chères pire naturel naturelle naturelles rare pur pure "
    "exterieur ouvert ouverte",
    "hi": "घर वर्ग",
    "id": "bekerja ibu bapak masalah kasus rasa rasanya waktu tempat baik besar kecil lama tinggi "
    "jawaban pertanyaan",
    "it": "città citta consiglio cortesia futuro gruppo mondo paese persone piedi registrazione "
    "tempo titolo uomo vita stato stati forza attesa anticipo buono male peggio posto",
    "no": "arbeid folk makt navn rett tid verdi tilstand god bra",
    "pt": "apoio conselho corrente custa desligado ligado direita estado grupo local obra pessoas "
    "povo poder sistema tempo trabalhar trabalho valor verdade viagem área noite falta caminho "
    "bom boa bons boas mal",
    "ro": "acord frumos noroc timp",
    "ru": "белый вечер взгляд вода война вопрос время глаз голова голос город дверь деньги дом "
    "дорога друг душа жена женщина жизнь земля имя книга комната лицо любить люди мать машина "
    "место мир мира москва народ нога ночь окно отец плечо пол правда путь работа работать "
    "ребенок россия рука русский свет сила слово советский старый стол страна товарищ улица утро "
    "хороший хорошо прекрасно человек ждать долго",
    "sv": "beslut höger vänster vänstra sex långsam långsamt långsammare enkel enkelt bra",
    "tr": "kaynak iyi yüz çabuk",
    "zh": "好 大 小 等",
}
_MISSING_IN = {
    "de": "unserem unseren unseres bzw etc sagen seien wären wäre könnten leider zudem laut "
    "eigentlich eher fast sogar mehrere innerhalb derzeit insgesamt zuletzt ebenfalls zuvor pro "
    "zufolge demnach könne dürfte müsse gebe wolle solle zumindest mindestens trotz meisten "
    "mittlerweile offenbar jedenfalls hingegen tatsächlich angesichts dennoch nämlich weiterhin "
    "aufgrund erneut erstmals lassen lässt ließ geben gegeben heißt hieß gekommen kamen gilt "
    "jahres jährige jährigen jähriger schließlich sowohl völlig all",
    "fr": "faire faut chose choses vraiment déjà",
    "zh": "没 没有 太 挺 真 真的 非常 比较 特别 有点 有点儿 一点 一下 一直 已经 不会 不能 不要 "
    "不了 不到 都是 也是 这家 实在 居然 竟然 根本 应该 里 次 里面 以后 以前 之前 之后 "
    "很多 好多 简直 完全 是不是 只能 可能 本来 一起 真是 真心 全是 想 不想 觉得 知道 完 我要 "
    "你家 他家 一次 两次 每次 两个 三个 半个 几个 一份 两份 一个多 最后 现在 再也 "
    "不太 不再 不给 不让 不知 不知道 不说 再也不会 这种 俩 确实 明明 将近 越来越 我点 "
    "這 這個 這些 這樣 那個 我們 你們 他們 們 個 為 因為 與 於 對 從 會 說 沒 沒有 "
    "還 還是 來 嗎 什麼 麼 後 時 將 並 讓 給 過 裡 雖然 已經",
}
_QUOTED_ENGLISH = "the and of with to for on"  # names and titles bring these into any language


def english_stop_words() -> frozenset[str]:
    """The list for text that is not cleaned."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS.difference(_TOPICAL.split()).union(_EXTRA.split())


def function_words(language: str | None) -> frozenset[str]:
    """The built-in list for prose in `language`. It is empty if none is installed."""
    if language == ENGLISH:
        negated = (verb + ending for verb in _NEGATED.split() for ending in ("n't", "nt"))
        kept = english_stop_words().difference(_TOPICAL_IN_PROSE.split())
        return kept.union(negated, _FILLERS.split())
    if not (language and (iso := optional("stopwordsiso")) and (words := iso.stopwords(language))):
        return frozenset()
    kept = frozenset(words).difference(_TOPICAL_IN.get(language, "").split())
    return kept.union(_MISSING_IN.get(language, "").split(), _QUOTED_ENGLISH.split())
