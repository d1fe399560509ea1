"""The one table of languages. Every option that takes a language knows each by all its names."""

from collections.abc import Collection
from typing import NamedTuple

from termtool.base.errors import UsageError, did_you_mean

# Each row has a name; its ISO 639 codes and other names; simplemma's code for it; and its stop
# list, which is "short" for that of bm25s, or else stopwordsiso's code. A dash is none.
# Snowball's stemmers go by the name, and PyStemmer says which it has.
_TABLE = """
afrikaans        af,afr                 -    af
albanian         sq,sqi,alb             sq   -
ancient-greek    grc                    grc  -
arabic           ar,ara,arb             ar   ar
armenian         hy,hye,arm             hy   hy
asturian         ast                    ast  -
basque           eu,eus,baq             -    eu
bengali          bn,ben                 -    bn
breton           br,bre                 -    br
bulgarian        bg,bul                 bg   bg
catalan          ca,cat                 ca   ca
chinese          zh,zho,chi,cmn         -    zh
croatian         hr,hrv,hbs             hbs  hr
czech            cs,ces,cze             cs   cs
danish           da,dan                 da   short
dutch            nl,nld,dut             nl   short
english          en,eng                 en   short
esperanto        eo,epo                 eo   eo
estonian         et,est                 et   et
finnish          fi,fin                 fi   fi
french           fr,fra,fre             fr   short
galician         gl,glg                 gl   gl
georgian         ka,kat,geo             ka   -
german           de,deu,ger             de   short
greek            el,ell,gre             el   el
gujarati         gu,guj                 -    gu
hausa            ha,hau                 -    ha
hebrew           he,heb                 he   he
hindi            hi,hin                 hi   hi
hungarian        hu,hun                 hu   hu
icelandic        is,isl,ice             is   -
indonesian       id,ind                 id   id
irish            ga,gle                 ga   ga
italian          it,ita                 it   short
japanese         ja,jpn                 -    ja
korean           ko,kor                 -    ko
kurdish          ku,kur                 -    ku
latin            la,lat                 la   la
latvian          lv,lav                 lv   lv
lithuanian       lt,lit                 lt   lt
luxembourgish    lb,ltz                 lb   -
macedonian       mk,mkd,mac             mk   -
malay            ms,msa,may             ms   ms
malayalam        ml,mal                 ml   -
manx             gv,glv                 gv   -
marathi          mr,mar                 -    mr
middle-english   enm                    enm  -
nepali           ne,nep                 -    -
northern-sami    se,sme                 se   -
norwegian        no,nor,nb,nob          nb   short
nynorsk          nn,nno                 nn   -
persian          fa,fas,per,pers        fa   fa
polish           pl,pol                 pl   pl
portuguese       pt,por                 pt   short
romanian         ro,ron,rum             ro   ro
russian          ru,rus                 ru   short
scottish-gaelic  gd,gla                 gd   -
serbian          sr,srp                 hbs  -
sesotho          st,sot                 -    -
slovak           sk,slk,slo             sk   sk
slovene          sl,slv,slovenian       sl   sl
somali           so,som                 -    so
spanish          es,spa,esl             es   short
swahili          sw,swa                 sw   sw
swedish          sv,swe                 sv   short
tagalog          tl,tgl                 tl   tl
tamil            ta,tam                 -    -
turkish          tr,tur                 tr   short
ukrainian        uk,ukr                 uk   uk
urdu             ur,urd                 -    ur
vietnamese       vi,vie                 -    vi
welsh            cy,cym,wel             cy   -
yiddish          yi,yid                 -    -
yoruba           yo,yor                 -    yo
zulu             zu,zul                 -    zu
"""
_SERVED_BY = {"nynorsk": "norwegian"}  # whose stemmer and stop list cover both written standards


class Language(NamedTuple):
    aliases: list[str]
    lemma_code: str
    stop_source: str


TABLE = {
    name: Language(aliases.split(","), lemmas.strip("-"), stops.strip("-"))
    for name, aliases, lemmas, stops in map(str.split, _TABLE.strip().split("\n"))
}
_NAMES = {alias: name for name, row in TABLE.items() for alias in (name, *row.aliases)}


def name_of(language: str) -> str:
    """'FR', 'fra', 'fr_CA' and 'French' all give 'french'. An unknown one is only lower-cased."""
    wanted = "-".join(language.lower().replace("_", " ").split())
    return _NAMES.get(wanted) or _NAMES.get(wanted.partition("-")[0], wanted)


def choose_language(language: str, known: Collection[str], lack: str, remedy: str = "") -> str:
    """The language's name, if it is among the `known`. If not, the error starts with `lack`."""
    name = name_of(language)
    for candidate in name, _SERVED_BY.get(name, ""):
        if candidate in known:
            return candidate
    # The nearest name to a real language is another language, and so no help.
    hint = "" if name in TABLE else did_you_mean(name, known)
    raise UsageError(f"{lack} for {language}{hint or '; choose from ' + ', '.join(known) + remedy}")
