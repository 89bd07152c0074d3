import pytest

from topiccrawl.text.changes import has_changed


@pytest.mark.parametrize(
    ("before", "now", "changed"),
    [
        ("It is now 10:15 on Monday, 4 January 2027", "It is now 9:02 on Tuesday, 5 January 2027", False),
        ("Page made 2027-01-04T10:15:07+08:00", "Page made 2027-01-05T09:02:44+08:00", False),
        ("今天是2027年1月4日 星期一", "今天是2027年1月5日 星期二", False),
        ("10:15", "09:02", False),
        ("Seen:12 views", "Seen:15 views", False),
        ("Posted today. 12 views", "Posted 2 days ago. 1,040 views", False),
        ("发布于刚刚 浏览：12", "发布于3天前 浏览：980", False),
        ("发布时间：2026-05-05 浏览：591次", "发布时间：2026-05-05 浏览：602次", False),
        ("编号 12 浏览次数：24", "编号 12 浏览次数：31", False),
        ("2026-05-05 09:30 阅读 24", "2026-05-05 09:30 阅读 31", False),
        ("Posted 2026-05-05 Views: 7", "Posted 2026-05-05 Views: 19", False),
        ("Posted 2026-05-05 浏览：7", "Posted 2026-05-06 浏览：7", True),
        ("Advertisement: cheap flights", "Sponsored by Acme", False),
        ("【广告】买房送车", "【广告】春节大促", False),
        ("One  two.", "One\ntwo", False),
        ("Rent: £900", "Rent: £950", True),
        ("The interview is on 5 May 2027.", "The interview is on 9 May 2027.", True),
        ("报名截止：2027-01-04 17:00:00", "报名截止：2027-02-04 17:00:00", True),
        ("Closing date\n\n15 January 2027", "Closing date\n\n25 January 2027", True),
        ("Apply now, by 2027-01-15", "Apply now, by 2027-01-25", True),
        ("考试时间：2027-01-15 09:00:00", "考试时间：2027-01-16 09:00:00", True),
        ("Interviews on 12 March 2027", "Interviews on 19 March 2027", True),
        ("Ads manager wanted", "Ads director wanted", True),
        ("Needs C", "Needs C++", True),
        ("Now hiring 2 people", "Now hiring 3 people", True),
    ],
)
def test_only_substance_is_a_change(before, now, changed):
    assert has_changed(f"The same.\n{before}", f"The same.\n{now}") == changed
