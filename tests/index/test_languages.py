"""What the index makes of common programming languages, and of other scripts."""

import unicodedata

import pytest

from qc.base.formats import segment as f
from qc.index.store import IndexStore
from tests.index.trees import terms_of

pytestmark = pytest.mark.usefixtures("backend")

FUNCTION, TYPE, VARIABLE, HEADING, INNER, MEMBER = range(6)
# Each line, and the name and kind of what it defines.
SOURCES = {
    "a.py": [
        ("from os import path",),
        ("LIMIT: int = 3", "LIMIT", VARIABLE),
        ("class Queue(Base):", "Queue", TYPE),
        ('    """',),
        ("    def in_a_docstring():",),
        ('    """',),
        ("    size = 0", "size", MEMBER),
        ("    async def take(self):", "take", FUNCTION),
        ("        local = other(1)",),
        ("        def helper(): pass", "helper", INNER),
        ("# def in_a_comment():",),
    ],
    "a.go": [
        ("type Server struct {", "Server", TYPE),
        ("}",),
        ("func (s *Server) Listen(port int) error {", "Listen", FUNCTION),
        ("\tif ready(port) {",),
        ("}",),
        ("var ErrClosed = errors.New(`closed`)", "ErrClosed", VARIABLE),
    ],
    "a.rs": [
        ("use std::io;",),
        ("pub struct Reader<'a> {", "Reader", TYPE),
        ("pub trait Sink {", "Sink", TYPE),
        ("impl Sink for Reader {",),
        ("    pub(crate) async fn drain(&self) {", "drain", FUNCTION),
        ("macro_rules! bail {", "bail", FUNCTION),
    ],
    "a.c": [
        ("#define MAX_SIZE 10", "MAX_SIZE", VARIABLE),
        ("struct node {", "node", TYPE),
        ("typedef unsigned long handle;", "handle", TYPE),
        ("int declared(void);", "declared", MEMBER),
        ("static char *copy_name(const char *name)", "copy_name", FUNCTION),
        ("{",),
        ("    return strdup(name);",),
        ("/* int in_a_comment(void) { */",),
    ],
    "a.cpp": [("class Pool {", "Pool", TYPE), ("void Pool::grow(int n) {", "grow", FUNCTION)],
    "a.ts": [
        ("import { a } from 'b';",),
        ("export interface Options {", "Options", TYPE),
        ("export const useCart = (id: string) => {", "useCart", FUNCTION),
        ("export default async function load() {", "load", FUNCTION),
        ("describe('cart', () => {",),
    ],
    "a.js": [("class Cart {", "Cart", TYPE), ("  add(item) {", "add", FUNCTION)],
    "A.java": [
        ("public final class Shop {", "Shop", TYPE),
        ("    private List<Item> findAll(int page) {", "findAll", FUNCTION),
        ("        for (Item item : items) {",),
    ],
    "A.cs": [("public record Sale(int Id);", "Sale", TYPE), ("  void Pay(int n)", "Pay", FUNCTION)],
    "a.kt": [("data class User(val id: Int)", "User", TYPE), ("fun save() {", "save", FUNCTION)],
    "a.swift": [("protocol Shape {", "Shape", TYPE), ("  func area() -> Int", "area", FUNCTION)],
    "a.rb": [("module Billing", "Billing", TYPE), ("  def self.charge(sum)", "charge", FUNCTION)],
    "a.php": [("class Mail {", "Mail", TYPE), ("  public function send($to) {", "send", FUNCTION)],
    "a.sh": [("clean_up() {", "clean_up", FUNCTION), ("}",), ("PREFIX=/usr", "PREFIX", VARIABLE)],
    "a.md": [("# Setup", "# Setup", HEADING), ("```",), ("# not a heading",), ("```",)],
    "a.rst": [
        ("Usage", "Usage", HEADING),
        ("===== \t",),
        (" ",),
        ("Notes ", "Notes", HEADING),
        ("---",),
    ],
}


@pytest.mark.parametrize("path", SOURCES)
def test_definitions(make_tree, path):
    lines = SOURCES[path]
    index = IndexStore(make_tree({path: "\n".join(line[0] for line in lines)})).current()
    assert [definition[:3] for definition in index.definitions(0)] == [
        (number, f.name_hash(line[1].encode()), line[2])
        for number, line in enumerate(lines, 1)
        if line[1:]
    ]


def test_each_mention_has_its_role(make_tree):
    text = "import ox\n# ox\nprint(ox)\nprint('ox')\nox()\n    ox = 1\ndef ox_cart():\ndef ox():"
    searcher = IndexStore(make_tree({"a.py": text})).current().searcher
    roles = (f.IMPORT, f.COMMENT, f.CODE, f.STRING, f.CALL, f.MINOR, f.NAME_PART, f.NAME)
    assert searcher.lines_with(b"ox", 0) == list(enumerate(roles, 1))


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("parseHTTPRows", "pars http row parsehttprow"),
        ("MAX_RETRIES", "max retry maxretry"),
        ("getURLs2", "get url 2 geturls2"),
        ("Größe ПРИВЕТ Αθηνα", "größe привет αθηνα"),
        ("配置文件，猫", "配置 置文 文件 猫"),
        ("loadの設定", "load の設 設定"),
        ("a—b“c”", "a b c"),
        ("x" * 129, ""),
    ],
)
def test_terms(text, terms):
    assert terms_of(text) == terms.encode().split()


def test_an_accent_may_be_stored_apart_from_its_letter():
    letters = map(chr, (*range(0xC0, 0x180), *range(0x3AC, 0x3B0), *range(0x400, 0x460)))
    text = " ".join(f"{letter}x{letter}" for letter in letters) + " CAFÉ Ωμέγα"
    assert terms_of(unicodedata.normalize("NFD", text)) == terms_of(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_other_scripts_are_found_on_their_line(make_tree, encoding):
    lines = {
        "重试策略": "这里定义了重试策略和超时。",
        "ファイル": "設定ファイルを読み込む",
        "데이터": "데이터를 저장합니다",
        "ภาษา": "รองรับภาษาไทย",
        "ошибка": "Ошибка чтения",
        "إعدادات": "ملف إعدادات، جديد",
    }
    root = make_tree({"notes.md": "\r\n".join(lines.values()).encode(encoding)})
    searcher = IndexStore(root).current().searcher
    for number, word in enumerate(lines, 1):
        found = {line for term in terms_of(word) for line, _ in searcher.lines_with(term, 0)}
        assert found == {number}
