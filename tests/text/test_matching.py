import pytest

from topiccrawl.text.matching import Matcher, acronyms
from topiccrawl.text.words import Segmenter

SEGMENTER = Segmenter()


def count(keyword, text):
    return len(list(Matcher([keyword], SEGMENTER).find(SEGMENTER.cut(text))))


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("机器学习", "機器學習入門"),
        ("軟體開發", "软体开发"),
        ("Python", "熟悉ＰＹＴＨＯＮ"),
        ("Python", "Python3 教程"),
        ("GPU", "two GPUs"),
        ("LLMs", "an LLM"),
        ("lens", "lenses"),
        ("mouse", "lab mice"),
        ("battery", "Two Batteries"),
        ("programming language", "programming-languages"),
        ("树莓派", "在树莓派上安装"),
        ("游戏", "电子游戏"),
        ("机器学习", "写给机器学习者"),
        ("研究生", "招收硕士研究生"),
        ("云计算", "阿里云计算平台"),
        ("C++", "熟悉C++开发"),
        ("C++", "c++17"),
        ("C#", "会C#和Java"),
        (".NET", "招聘.NET工程师"),
        (".NET", "ASP.NET Core"),
        ("5G", "建设5G基站"),
        ("AI", "用AI写作"),
        ("猫", "我家的猫很胖"),
        ("猫", "养猫"),
        ("Node.js", "用 node.js 写"),
        ("T恤", "一件t恤衫"),
        ("C语言", "学习 C 语言"),
    ],
)
def test_matches(keyword, text):
    assert count(keyword, text) == 1


@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("研究生", "研究生命科学"),
        ("大数据", "扩大数据范围"),
        ("和服", "产品和服务"),
        ("C", "C++ and C#"),
        ("C++", "plain C"),
        ("AI", "she said"),
        ("Java", "JavaScript"),
        (".NET", "a fishing net at example.net"),
        ("5G", "15GB"),
        ("iOS", "disk IO"),
        ("machine learning", "a machine. Learning is fun"),
        ("研究生", "研究，生"),
    ],
)
def test_does_not_match(keyword, text):
    assert count(keyword, text) == 0


@pytest.mark.parametrize(
    ("keyword", "text", "times"),
    [
        ("IT", "It is an IT job: it pays. 招聘ＩＴ工程师", 2),
        ("it", "It is an IT job", 2),
        ("IT工程师", "it 工程师和IT工程师", 1),
        ("CAN bus", "you can bus tables; the CAN-bus", 1),
        ("GONE WITH THE WIND", "Gone with the wind", 1),
        ("AI", "ai", 1),
    ],
)
def test_a_common_word_typed_in_capitals_is_an_acronym(keyword, text, times):
    segmenter = Segmenter(acronyms=acronyms([keyword]))
    assert len(Matcher([keyword], segmenter).find(segmenter.cut(text))) == times
