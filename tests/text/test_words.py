import subprocess
import sys
import warnings

from topiccrawl.text.words import Segmenter


def test_cuts_as_jieba_does(tmp_path):
    with warnings.catch_warnings(action="ignore"):
        import jieba
    reference = jieba.Tokenizer()
    reference.tmp_dir = tmp_path
    for sentence in [
        "研究生命科学的研究生",
        "南京市长江大桥",
        "在树莓派上安装操作系统",
        "招聘高级软件工程师",
        "两居室整租押一付三",
    ]:
        assert Segmenter().spelled(sentence) == reference.lcut(sentence, HMM=False)


def test_a_users_dictionary_changes_only_its_own_segmenter():
    own = Segmenter("# 行话\n押一付三\n\n獨衛\t20\tn")
    assert own.spelled("独卫押一付三") == ["独卫", "押一付三"]
    assert "押一付三" not in Segmenter().spelled("押一付三")


def test_a_crawls_own_process_does_not_load_the_word_list():
    code = "import sys, topiccrawl.spiders.topic; sys.exit('rjieba' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0
