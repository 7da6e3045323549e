package distill

import "memvault/internal/distill/cue"

// The words by which an agent's statements show their part in a note.
var (
	// causeLeads start a statement of the cause, and can go under its label.
	causeLeads = cue.List{
		"the root cause was that", "the root cause is that", "the root cause was", "the root cause is", "root cause was", "root cause is",
		"the cause was that", "the cause is that", "the cause was", "the cause is", "the issue was that", "the issue is that",
		"the problem was that", "the problem is that", "the bug was that", "the bug is that", "the real issue is that", "the real problem is that",
		"the reason is that", "the reason was that", "this happened because", "this happens because", "it failed because", "this was because",
		"the real cause is that", "the real cause was that", "the real cause is", "the real cause was", "the actual cause is", "the actual cause was",
		"根本原因是", "根本原因在于", "根因是", "原因是", "原因在于", "问题在于", "原因は",
	}
	causeClaims = cue.List{
		"root cause", "the cause", "the culprit", "caused by", "the issue was", "the issue is", "the problem was", "the problem is",
		"the bug was", "the bug is", "real issue", "real problem", "actual issue", "actual problem", "underlying issue", "underlying problem",
		"came from", "stems from", "stemmed from", "happened because", "happens because", "occurred because", "occurs because",
		"failed because", "fails because", "failing because", "broke because", "broken because", "crashed because", "was due to", "is due to",
		"that's why", "which is why", "the regression was", "the regression is",
		"real cause", "actual cause",
		"^traced",
		"^this causes", "^this caused", "^that caused",
		"根本原因", "根因", "原因是", "原因在于", "问题出在", "问题在于", "是因为", "是由于", "原因は", "が原因",
	}
	// denials rule a cause out.
	denials      = cue.List{"not the cause", "not the root cause", "isn't the cause", "wasn't the cause", "not the issue", "not the problem", "not caused by", "不是原因"}
	pastStates   = cue.List{"was", "were", "wasn't", "weren't", "had", "didn't", "previously", "used to", "之前", "原来", "原先", "ていました", "ていた"}
	consequences = cue.List{
		"because", "due to", ", so", "so the", "which means", "which meant", "which made", "meaning", "causing", "caused", "causes", "leading to", "led to",
		"which makes",
		"resulting in", "as a result", "since", "因为", "由于", "导致", "所以", "造成", "ため", "ので", "せいで",
	}
	defects = cue.List{
		"doesn't", "didn't", "does not", "did not", "wasn't", "was not", "weren't", "isn't", "is not", "never", "not being", "missing", "fail*",
		"wrong*", "incorrect*", "stale", "orphan*", "leak*", "race", "twice", "duplicate*", "ignor*", "silently", "crash*", "block*", "hang*",
		"broke*", "instead of", "previously", "assum*", "without", "too early", "too late", "overwr*", "truncat*", "off by", "off-by-one",
		"没有", "未", "错误", "丢失", "缺少", "重复", "截断", "ていな", "誤", "漏れ", "てしま",
	}
	reasons = cue.List{
		"because", "since", "so that", "to avoid", "to prevent", "to keep", "in order to", "otherwise", "the reason", "avoids", "that way", "this way",
		"which keeps", "which lets", "which allows", "which means", "this keeps", "this lets", "this allows", "this ensures", "this prevents",
		", so", "so users", "so callers", "so we", "so it", "so the", "so they", "so a",
		"因为", "由于", "为了", "以免", "避免", "以便", "这样", "ため", "ので", "理由",
	}
	outcomes     = cue.List{"now", "no longer", "has been", "have been", "现在", "不再", "ようになりました", "なくなりました"}
	hopes        = cue.List{"should", "for now", "right now", "works now", "now works", "is now complete", "now fixed", "fixed now", "has been fixed", "应该"}
	finishedWork = cue.List{
		"^已", "^我已", "^我把", "^我将", "改为", "改成", "改用", "修复了", "添加了", "新增了", "增加了", "删除了", "移除了", "实现了", "重构了",
		"修正しました", "変更しました", "追加しました", "削除しました", "実装しました", "ようにしました", "置き換えました",
	}
	// completions only say that the work is over.
	completions = cue.List{"complete*", "done", "fixed", "resolved", "implemented", "finished", "ready", "in place", "works", "working", "committed", "已解决", "完成", "完了"}
	signOffs    = cue.List{
		"is complete$", "now complete$", "is done$", "all done$", "is ready$", "in place$", "is working$", "and working$", "clean$", "fixed$", "implemented$", "resolved$",
	}
	intentions  = cue.List{"the change is", "the fix is", "the plan is", "the goal is", "the idea is", "fix is to", "will", "would"}
	vagueVerbs  = cue.List{"change", "update", "modify", "adjust", "edit", "patch", "improve", "rework", "refactor"}
	specifics   = cue.List{"to", "from", "into", "so"}
	fixWords    = cue.List{"fix", "fixing", "bug", "修复", "修正"}
	repairs     = cue.List{"^fixed", "^changed", "^updated", "^replaced", "has been fixed", "is now fixed", "^已修复"}
	purposes    = cue.List{", so", ", so that", "so that"}
	oldFailures = cue.List{"pre-existing", "preexisting", "unrelated to", "already failing", "also fails on main", "与本次修改无关", "既存の"}
	// chores are next steps that will be over before anyone reads the note.
	chores  = cue.List{"restart", "refresh", "hard refresh", "reload", "rebuild", "re-run", "rerun", "commit", "push", "open a pr", "review the", "test the", "check the", "重启", "刷新"}
	usages  = cue.List{"usage", "how to", "to use", "to test", "try", "example*", "option*", "question*"}
	renames = cue.List{"^renamed"}
	// remedyLeads come before an imperative: "The fix is to use…".
	remedyLeads = cue.List{"fix is to", "fix was to", "solution is to", "solution was to", "approach is to", "修复方法是", "解决办法是"}
	checks      = cue.List{
		"pass", "passes", "passed", "passing", "green", "succeeds", "verified", "confirmed", "tested", "is clean", "are clean", "^ran", "^reran",
		"is working", "通过", "验证", "通りました", "通ります", "通過", "パス", "成功しま", "確認しました",
	}
	// checkSubjects tell "the tests pass" from "the handler passes the id on".
	checkSubjects = cue.List{
		"test*", "spec", "specs", "suite", "lint*", "build", "builds", "check", "checks", "ci", "typecheck", "^verified", "^confirmed", "^ran", "^reran",
		"` pass*", "` succeeds", "^all", "the fix", "测试", "验证", "テスト", "確認しました",
	}
	// trials are checks that say more than "the tests pass".
	trials  = cue.List{"^didn't", "^did not", "^couldn't", "^could not", "^not", "^haven't", "^verified", "^tested", "manually", "reproduc*", "by hand", "手动", "手動", "^checked"}
	untried = cue.List{"didn't run", "did not run", "couldn't run", "could not run", "haven't run", "not run"}
	// contents lead from a new file to what is in it.
	contents     = cue.List{"that provides", "which provides", "that implements", "which implements", "that adds", "providing", "implementing", "containing"}
	costLeads    = cue.List{"the main tradeoff is that", "the main downside is that", "the tradeoff is that", "tradeoff is that", "the trade-off is that", "trade-off is that", "the downside is that", "the catch is that", "代价是", "缺点是"}
	measurements = cue.List{"down from", "up from", "went from", "dropped from", "drops from", "fell from", "faster", "speedup", "降到", "降至", "短縮"}
	timings      = cue.List{"takes", "took", "runs in", "finishes in"}
	comparisons  = cue.List{"instead of", "(was", "vs", "compared to", "before"}
	rejections   = cue.List{
		"ruled out", "^tried", "^considered", "^chose", "decided against", "didn't help", "did not help", "didn't work", "did not work", "red herring",
		"not worth", "排除了", "没有采用", "放弃了", "見送", "採用しません",
	}
	costs = cue.List{
		"tradeoff", "trade-off", "downside", "drawback", "the catch", "the cost is", "at the cost of", "we lose", "代价", "缺点", "トレードオフ", "欠点", "デメリット",
	}
	looseEnds = cue.List{
		"not yet", "still need*", "still fail*", "remains to", "follow-up", "todo", "^didn't", "^did not", "^couldn't", "^could not", "^haven't",
		"^not run", "^not verified", "^not tested", "^wasn't able", "^was not able", "^was unable", "^left", "untested", "out of scope", "pre-existing",
		"preexisting", "unrelated to", "already failing",
		"尚未", "还需要", "仍需", "未能", "没有运行", "未対応", "未確認", "できていません",
	}
	hedges = cue.List{
		"probably", "likely", "might", "may be", "may have", "maybe", "perhaps", "possibly", "seems", "seem to", "appears to", "looks like", "presumably",
		"could be", "suspect*", "not sure", "unclear", "hypothesis", "a guess",
		"可能是", "也许", "大概", "似乎", "怀疑", "推测", "かもしれ", "おそらく", "可能性があ", "と思われ", "ようです",
	}
	// expectations say that the work's effect was not seen, and doubts that it may have had none.
	expectations = cue.List{"should fix", "should resolve", "should address", "should stop", "if it still", "if the problem persists", "if that doesn't"}
	doubts       = cue.List{
		"might fix", "may fix", "should help", "might help", "may help", "couldn't reproduce", "could not reproduce",
		"can't reproduce", "unable to reproduce", "still fails$", "still fails with", "still fails on", "still failing", "still broken",
		"无法复现", "没能复现", "仍然失败", "再現できません", "まだ失敗",
	}
	undoings = cue.List{
		"^reverted", "i reverted", "i've reverted", "^rolled back", "^undid", "^backed out", "been reverted", "back to the original", "nothing was changed", "no changes remain",
		"已撤销", "已回滚", "已还原", "撤销了", "回滚了", "元に戻しました", "取り消しました",
	}
	// adviceLeads start a recommendation, and can go.
	adviceLeads = cue.List{
		"i recommend that we", "i recommend we", "i recommend", "i'd recommend", "i would recommend", "i suggest we", "i suggest", "i'd suggest",
		"i would suggest", "i propose", "i'd lean towards", "i'd lean toward", "i lean towards", "i'd", "i would", "we should", "probably we should",
		"my recommendation is to", "my recommendation is", "my preference is", "the best option is to", "the best option is", "the best approach is to",
		"the better option is to", "the better choice is", "the right call is to", "我建议", "我推荐", "建议", "推荐",
	}
	adviceMarks      = cue.List{"recommended", "is the better", "is the best", "is the right", "をお勧めします", "をおすすめします", "を推奨します", "がおすすめです"}
	picks            = cue.List{"go with", "going with", "stick with", "sticking with", "pick", "choose"}
	contrasts        = cue.List{"instead", "rather than", "alternative*", "versus", "vs", "whereas", "compared to", "unlike", ", not", "而不是", "相比", "ではなく", "より"}
	alternativeLeads = cue.List{"alternatively, we could", "alternatively we could", "alternatively, you could", "alternatively you could", "the alternative is to", "the other option is to", "another option is to"}
	optionLists      = cue.List{"options", "approaches", "ways", "choices", "alternatives", "方案", "选择", "選択肢"}
	acknowledgements = cue.List{
		"understood", "got it", "noted", "will do", "i'll", "i will", "i won't", "going forward", "from now on", "agreed", "makes sense", "you're right", "sorry",
		"明白", "好的", "收到", "记住", "了解", "承知", "わかりました",
	}

	tests  = cue.List{"test", "tests", "spec", "specs", "subtest*", "fixture*", "assertion*", "mock*", "coverage", "测试", "テスト"}
	flakes = cue.List{"flak*", "intermittent*", "randomly", "偶发", "不稳定", "不安定"}
	trivia = cue.List{"imports", "` import", "missing import", "unused import", "the import$", "comment", "comments", "docstring*", "whitespace", "changelog", "readme", "commit$", "pushed", "documentation", "documented", "docs"}
	// slips are causes that teach nothing.
	slips = cue.List{
		"missing import", "syntax error", "missing comma", "missing semicolon", "missing bracket", "missing brace", "missing paren*", "misspel*",
		"after the merge", "after the rebase", "leftover", "语法错误", "構文エラー",
	}
	lintWork = cue.List{
		"lint*", "eslint", "pylint", "golangci", "staticcheck", "clippy", "rubocop", "ruff", "flake8", "mypy", "pyright", "prettier", "gofmt", "formatter", "formatting",
		"^merge", "^rebase",
		"typo", "typos", "spelling", "whitespace", "indentation", "unused import*", "unused variable*", "merge conflict*", "错别字", "拼写", "格式化", "誤字", "タイポ",
	}

	vulnerabilities = cue.List{
		"vulnerab*", "exploit*", "attacker*", "cve", "xss", "csrf", "ssrf", "rce", "idor", "sql injection", "command injection", "shell injection",
		"code injection", "path traversal", "directory traversal", "open redirect", "privilege escalation", "auth bypass", "authentication bypass",
		"bypass auth*", "remote code execution", "timing attack", "security hole", "security flaw", "security issue", "security risk", "security bug",
		"漏洞", "注入攻击", "sql注入", "sql 注入", "越权", "攻击者", "脆弱性", "インジェクション", "攻撃者",
	}
	secrets   = cue.List{"api key*", "secret*", "password*", "credential*", "access token*", "auth token*", "session token*", "private key*", "密钥", "密码", "パスワード", "秘密鍵"}
	exposures = cue.List{"expos*", "visible", "leak*", "plaintext", "plain text", "logged", "hardcoded", "hard-coded", "readable", "泄露", "明文", "暴露", "漏洩", "平文"}
)

// topics are tags, and the words that earn them.
var topics = [...]struct {
	tag  string
	cues cue.List
}{
	{"performance", cue.List{"slow*", "latency", "faster", "delay*", "performance", "down from", "n+1", "性能", "延迟", "遅い", "高速"}},
	{"concurrency", cue.List{"race", "deadlock*", "mutex*", "concurren*", "thread*", "并发", "死锁", "競合", "デッドロック"}},
	{"caching", cue.List{"cache*", "caching", "缓存", "キャッシュ"}},
	{"database", cue.List{"sql", "database*", "postgres*", "mysql", "sqlite", "数据库", "データベース"}},
	{"portability", cue.List{"cross-platform", "non-unix", "on windows", "on macos", "platforms", "跨平台"}},
	{"gotcha", cue.List{"by default", "the default", "silently", "undocumented", "surprising*", "gotcha", "默认", "デフォルト"}},
}
