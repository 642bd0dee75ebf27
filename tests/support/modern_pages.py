"""Pages whose content is not plain markup, for tests and as seeds for fuzzing."""

import json

SAID = "The heron nests beside the weir, and the wardens ask walkers to keep to the path in spring."
_QUOTED = json.dumps(SAID)
_FRAME = '<title>Weir</title><nav><a href="/">Home</a></nav>{}<footer>© Trust</footer>'
_INTRO = "<h1>Weir</h1><p>" + "Visitors are welcome on every day of the year, from dawn on. " * 8
_FLIGHT = f'1:I[9,["a.js"],""]\n2:T{len(SAID):x},{SAID}3:["$","p",null,{{"children":"$2"}}]\n'


def _with_intro(pieces):
    return {
        name: _FRAME.format(f"<main>{_INTRO}</p>{piece}</main>") for name, piece in pieces.items()
    }


def _shells(pieces):
    return {name: _FRAME.format(piece) for name, piece in pieces.items()}


SHOWN = _with_intro(
    {
        "aria-controls": f'<a aria-controls="z">More</a><hr><div id="z" hidden>{SAID}</div>',
        "tab": f'<div role="tabpanel" style="display:none">{SAID}</div>',
        "tab named as a menu": '<div class="tab-content" id="nav-tabs"><div class="tab-pane">Fish'
        f'</div><div class="tab-pane" id="nav-birds" hidden>{SAID}</div></div>',
        "unnamed tab": f'<div class="tabCon"><div>Fish</div><div hidden>{SAID}</div></div>',
        "onclick": f'<a onclick="show(\'birds\')">Birds</a><div id="birds" hidden>{SAID}</div>',
        "anchor": f'<a href="#z">Birds</a><hr><section id="z" hidden><p>{SAID}</section>',
        "bootstrap": f'<div class="accordion-collapse collapse"><p>{SAID}</div>',
        "tailwind": f'<button>Birds?</button><div class="hidden mt-2"><p>{SAID}</div>',
        "jquery": f'<div class="faqAnswer" style="display: none;">{SAID}</div>',
        "details": f"<details><summary>Birds</summary><p>{SAID}</details>",
        "definition": f"<dl><dt>Birds<dd hidden>{SAID}</dl>",
        "question": f"<p>What nests here?</p><p hidden>{SAID}</p>",
        "alpine": f'<div x-show="open" style="display: none">{SAID}</div>',
        "row": f'<div class="box1">Fish</div><div class="box2" style="display:none">{SAID}</div>',
        "animated": f'<div style="visibility:hidden;animation-name:none">{SAID}</div>',
        "shadow": f'<x-a><template shadowrootmode="closed"><template>no</template>'
        f"<p>{SAID}</template>",
    }
) | _shells(
    {
        "hidden article": f'<h1>Weir</h1><div style="visibility:hidden"><p>{SAID}</div>',
        "noscript": f"<noscript>Please enable JavaScript.</noscript><noscript><p>{SAID}</noscript>",
        "json-ld": f'<script type="application/ld+json">{{"@graph":[{{"articleBody":{_QUOTED}}}]}}'
        "</script>",
        "broken json-ld": '<script type="application/ld+json">'
        f'{{"articleBody":"Birds.\n{SAID}",}}</script>',
        "next": '<script id="__NEXT_DATA__" type="application/json">{"props":{"messages":'
        f'{{"text":"Sign in, please."}},"post":{{"body":"<p>{SAID}<\\/p>"}}}}}}</script>',
        "app router": "".join(
            f"<script>self.__next_f.push([1,{json.dumps(part)}])</script>"
            for part in (_FLIGHT[:50], _FLIGHT[50:])
        ),
        "nuxt 2": "<script>window.__NUXT__="
        f"(function(a){{return {{x:a,story:{_QUOTED}}}}}(1))</script>",
        "nuxt 3": f'<script type=application/json id=__NUXT_DATA__>[{{"a":1}},{_QUOTED}]</script>',
        "state": f'<script>window.__INITIAL_STATE__ = {{"item": {_QUOTED}}};</script>',
        "parsed state": "<script>window.__DATA__=JSON.parse("
        f"{json.dumps(json.dumps({'item': SAID}))})</script>",
    }
)
STREAMED = _FRAME.format(
    '<main><!--$?--><template id="B:0"></template><p>Loading</p><!--/$--></main>'
) + (
    '<div hidden id="S:0"><h1>Weir</h1><template id="P:1"></template><p>End.</p></div>'
    f'<div hidden id="S:1"><p>{SAID}</p></div>'
)

HIDDEN = _with_intro(
    {
        "modal": f'<div class="modal fade" id="m" aria-hidden="true"><p>{SAID}</div>',
        "dialog": f"<dialog><p>{SAID}</dialog>",
        "popover": f'<button popovertarget="z">Birds</button><p id="z" popover>{SAID}',
        "role": f'<h2>Birds</h2><div role="dialog" hidden><p>{SAID}</div>',
        "popup": f'<button aria-haspopup="true" aria-controls="z">A</button><p id=z hidden>{SAID}',
        "in a menu": f'<nav><button>Birds</button><div class="panel" hidden>{SAID}</div></nav>',
        "links": f'<button>Birds</button><ul hidden><li><a href="/a">{SAID}</a></ul>',
        "message": f'<button>Send</button><p class="form-error" hidden>{SAID}</p>',
        "no sign": f"<div hidden>{SAID}</div>",
        "data too": f'<script type=application/ld+json>{{"articleBody":{_QUOTED}}}</script>',
        "noscript beside text": f"<noscript>{SAID}</noscript>",
    }
) | _shells(
    {
        "consent": f'<div class="cookie-banner" hidden>{SAID}</div>',
        "plea": "<noscript><b>The heron app needs JavaScript enabled.</b></noscript>",
        "the site's own data": '<script type="application/ld+json">'
        f'{{"@type":"WebSite","description":{_QUOTED}}}</script>',
        "wording": f'<script type="application/json">{{"i18n":{{"a":{_QUOTED}}}}}</script>',
    }
)

DATES = [
    "14 de marzo de 2021",
    "14 de março de 2021",
    "dimanche 14 mars 2021",
    "14. März 2021",
    "14 марта 2021 г.",
    "14 marca 2021",
    "2021. március 14.",
    "ngày 14 tháng 3 năm 2021",
    "14 มีนาคม 2564",
    "١٤ مارس ٢٠٢١",
    "二〇二一年三月十四日",
    "二○二一年三月十四日",
    "二 〇 二 一 年 三 月 十 四 日",
    "贰零贰壹年叁月拾肆日",
    "２０２１年３月１４日",
    "中華民國110年3月14日",
    "令和3年3月14日",
    "14-MAR-2021",
    "Sun Mar 14 08:00:00 UTC 2021",
    "March 14,2021",
]

ALL = [
    *SHOWN.values(),
    *HIDDEN.values(),
    STREAMED,
    '<title>News - Trust</title><meta name=robots content="a: b, noindex">'
    "<link rel=canonical href=/a>"
    '<meta http-equiv=refresh content="0;url=/b"><header>Today is 1 May 2020</header>'
    f"<a href=/n>News</a><h2>Herons are back again</h2><p>Posted 2 May 2019<p>{SAID}",
]
