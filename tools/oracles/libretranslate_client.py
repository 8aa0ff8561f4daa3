"""{url, key, q, source, target} in; what LibreTranslate's own client gets from that server, out."""

import json
import sys
import urllib.request
from urllib.error import HTTPError

from libretranslatepy import LibreTranslateAPI

question = json.load(sys.stdin.buffer)
urllib.request.install_opener(urllib.request.build_opener(urllib.request.ProxyHandler({})))


def translate(key):
    try:
        return LibreTranslateAPI(question["url"], key).translate(question["q"], question["source"], question["target"])
    except HTTPError as error:
        return [error.code, json.load(error)["error"]]


client = LibreTranslateAPI(question["url"], question["key"])
answers = {
    "languages": client.languages(),
    "detected": client.detect(question["q"]),
    "translation": translate(question["key"]),
    "wrongKey": translate("wrong"),
    "noKey": translate(None),
}
json.dump(answers, sys.stdout)
