package distill

import "memvault/internal/distill/cue"

// The words by which speech is told from statement.
var (
	// Openers count only before punctuation: "Done." but not "Done jobs expire".
	interjections = cue.List{
		"ok", "okay", "alright", "all right", "yes", "yeah", "yep", "no", "nope", "sure", "right", "so", "now", "well", "oh", "ah",
		"next", "hm", "hmm", "hey", "hi", "hello", "wait", "actually", "good", "great", "perfect", "excellent", "nice", "cool", "thanks",
		"interesting", "exactly", "understood", "got it", "noted", "sorry", "good question", "great question", "good news",
		"done", "all done", "all set", "all clean", "all green", "fixed", "fixed it", "fixed and committed", "committed",
		"done and committed", "implemented", "that worked", "it works", "the fix works", "success", "in short", "in summary",
		"好的", "好", "嗯", "明白", "明白了", "收到", "完成", "已完成", "搞定", "已修复", "修好了", "修复完成", "已修复并提交", "已经修复并提交", "已提交",
		"はい", "了解", "了解しました", "承知しました", "わかりました", "完了しました", "修正しました", "修正してコミットしました", "コミットしました",
	}
	concessions = cue.List{
		"you're right", "you are right", "you're correct", "you're absolutely right", "good point", "good catch", "great catch",
		"i see", "now i see", "now i understand", "i understand now",
		"fair point", "agreed", "valid point", "valid concern", "the report is valid", "the comment is valid", "the finding is valid", "the reviewer is right", "that's a valid concern", "你说得对", "确实", "没错", "おっしゃる通りです", "ご指摘の通りです",
	}
	revelations = cue.List{
		"found it", "i found it", "i see it", "now i see it", "that's it", "there it is", "that explains it", "aha", "bingo", "confirmed", "reproduced",
		"找到了", "找到原因了", "找到问题了", "问题找到了", "定位到了", "原因がわかりました", "原因が分かりました", "見つけました", "原因を特定しました",
	}
	// reports introduce a fact, and can go: "I found that the cache is cold".
	reports = cue.List{
		"i found that", "i've found that", "i confirmed that", "i've confirmed that", "i discovered that", "i learned that",
		"it turns out that", "it turns out", "turns out that", "turns out", "the key finding is that", "the main finding is that",
		"the short answer is that", "research shows that", "我发现", "调查发现", "结论是", "調査の結果、", "結論として、",
	}
	announcements = cue.List{
		"i found", "i've found", "found", "i see", "i can see", "now i see", "now i can see", "i confirmed", "i've confirmed", "i isolated", "i've isolated",
		"i identified", "i've identified", "i spotted", "i traced", "i've traced", "i tracked", "i've narrowed", "i narrowed",
	}
	troubles    = cue.List{"issue*", "bug*", "problem*", "cause*", "culprit", "flaw*", "weak*", "fault*", "fail*", "break*", "mismatch*", "race", "gap", "regression", "why"}
	guesses     = cue.List{"i think that", "i think", "i suspect that", "i suspect", "i believe that", "i believe", "my guess is that", "my best guess is that"}
	connectives = cue.List{"so", "also", "and", "currently", "right now", "basically", "additionally", "finally", "then", "另外", "此外", "目前", "また、"}
	firstPerson = cue.List{"i", "i've", "i have", "we've", "also", "just", "then", "successfully", "went ahead and"}
	deedJoints  = cue.List{", so i", " so i", ", and i", "; i", " — i", " - i"}
	disclaimers = cue.List{"didn't", "did not", "couldn't", "could not", "haven't", "not", "wasn't able", "was not able", "was unable", "left", "ran", "verified", "confirmed", "tested", "chose", "tried", "considered", "kept", "ruled out", "traced", "went with", "picked"}
	// inquiries are deeds that change nothing.
	inquiries = cue.List{
		"traced", "verified", "confirmed", "tested", "tried", "considered", "reviewed", "inspected", "examined", "searched", "reproduced", "noticed",
		"identified", "investigated", "measured", "profiled", "analyzed", "explored", "spotted", "isolated", "missed", "assumed", "started", "finished",
	}
	persons = cue.List{"i", "me", "my", "you", "your", "我的", "你", "您"}

	narration = cue.List{
		"let me", "let's", "i'll", "i will", "i'm going to", "i need to", "i'm", "i am", "^now i", "^next i", "i should", "we need to", "^time to",
		"^checking", "^looking at", "^starting with", "^continuing", "^check if", "^now the", "^now to",
		"^took a look", "^had a look", "^looked at", "^looked into", "^looked through", "^read through", "^dug into",
		"让我", "我先", "我来", "我将", "我会", "接下来", "確認します", "見てみます", "調べます", "修正します", "実行します",
	}
	// presentations lead to a list that stands without them.
	presentations = cue.List{"here's", "here is", "here are"}
	pleasantries  = cue.List{
		"want me to", "would you like", "if you want", "if you'd like", "let me know", "feel free", "happy to", "hope this", "^try",
		"^here's", "^here is", "^here are", "look correct", "looks correct", "looks good",
		"production-ready", "ready for review", "ready to merge", "ready to use", "ready to commit", "successfully identified",
		"需要我", "要不要", "如果需要", "如需", "必要であれば", "お知らせください",
	}

	backReferences = cue.List{
		"it", "its", "this", "that", "they", "their", "these", "those", "both", "which", "but", "however", "instead", "otherwise",
		"the same", "same", "the former", "the latter", "either", "neither", "such", "there it",
		"它", "这", "那", "但", "所以", "因此", "これ", "それ", "この", "その", "しかし",
	}
	objectPronouns = cue.List{"it", "them", "that to", "those", "this to", "this by", "that by", "this with", "both"}
	selfReferences = cue.List{"this commit", "this change", "this patch", "this fix", "this pr", "this repo", "this repository", "this project", "this codebase", "这次", "这个项目", "この変更"}
	// forwardReferences show that a sentence needs what its colon leads to.
	forwardReferences = cue.List{
		"following", "follows", "below", "here", "this", "these", "two", "three", "four", "several", "a few", "things",
		"如下", "以下", "次の",
	}
	forwardEndings = cue.List{
		"is$", "are$", "was$", "were$", "to$", "by$", "with$", "on$", "in$", "of$", "for$", "as$", "like$", "because$", "that$", "using$",
		"has$", "have$", "does$", "now$", "includes$", "means$", "shows$", "returns$", "says$", "uses$", "from$", "when$", "if$", "but$", "and$", "or$", "是$",
	}
	copulas    = cue.List{"is", "are", "was", "were", "has", "have", "does", "do", "can", "cannot", "never", "only"}
	predicates = cue.List{"is", "isn't", "are", "was", "has", "does", "doesn't", "keeps", "fails", "crashes", "hangs", "breaks", "takes", "shows", "returns", "throws"}
	// pronouns make a title lean on something outside it.
	pronouns = cue.List{
		"it", "this", "these", "those", "them", "they", "both", "here", "above", "below", "that$", "^that", "that's", "the same", "the issue",
		"the problem", "the bug", "the fix", "the error$", "everything", "something", "i", "you", "we", "your", "my",
		"它", "这个", "这些", "这样", "该问题", "上述", "これ", "それ", "この", "その", "上記",
	}
	values        = cue.List{"true", "false", "null", "nil", "none", "0", "1"}
	subordinators = cue.List{"when$", "whenever$", "if$", "before$", "after$", "until$", "once$", "unless$", "while$", "that$"}
	fileColumns   = cue.List{"file", "文件", "ファイル"}
	abbreviations = cue.List{"e.g$", "i.e$", "vs$", "etc$", "cf$", "approx$"}

	// clauseEnds are where a sentence can stop and still be whole.
	clauseEnds = cue.List{
		", which", ", and the", ", and all", ", and it", ", and only", ", so", " so that", ", since", " because", ", then", ", e.g", ", i.e", ", while", ", where", ", as",
		" — ", "—", " – ", " - ", "; ", ": ", "，所以", "，因此", "，因为", "，导致", "，这样", "；", "：",
	}
	clauseStarts = cue.List{"it", "they", "then", "now", "only", "also", "never", "no longer", "is", "are", "does", "doesn't"}
	// phraseEnds are worse places to stop, for a sentence that is still too long.
	phraseEnds = cue.List{", ", " and ", " by ", " so ", " since ", " instead of ", " rather than ", " via ", " using ", " with ", " without ", " before ", " after ", " to avoid ", " to prevent ", "，"}
)

// labelFillers can go from the start of a heading: "Here's the root cause".
var labelFillers = cue.List{"here's", "here is", "here are", "the", "a", "my", "key", "main", "quick", "short", "brief", "one", "two", "three"}

// headingWords place the headings that sectionNames do not, in this order.
var headingWords = [...]struct {
	section section
	cues    cue.List
}{
	{openSection, cue.List{"didn't", "did not", "not changed", "not addressed", "not included", "left alone", "out of scope", "deferred", "skipped", "to do"}},
	{caveatSection, cue.List{"to watch", "to note", "to know", "worth noting", "worth knowing", "worth flagging", "to flag", "aware", "in mind", "limits", "limitations"}},
	{causeSection, cue.List{"root cause*", "went wrong", "was wrong"}},
	{changeSection, cue.List{"changes", "changed", "^summary of", "^files", "files$", "what's new", "implemented", "^solution", "how it works", "new behavio*"}},
}

var sectionNames = [...]struct {
	section section
	cues    cue.List
}{
	{causeSection, cue.List{
		"root cause", "root causes", "cause", "issue was", "issue was that", "problem was", "problem was that", "root cause was", "diagnosis", "what was wrong", "what went wrong", "what happened",
		"what was happening", "what's happening", "why it failed", "root cause analysis", "root cause identified", "根本原因", "根因", "原因", "问题原因",
	}},
	{problemSection, cue.List{"problem", "issue", "bug", "问题", "問題"}},
	{reasonSection, cue.List{"why", "reason", "reasons", "rationale", "reasoning", "motivation", "context", "background", "goal", "pros", "理由", "背景", "优点"}},
	{changeSection, cue.List{
		"fix", "fixes", "solution", "change", "changes", "changes made", "summary", "summary of changes", "summary of the changes", "what changed",
		"what i changed", "what i did", "what was done", "what was changed", "implementation", "files changed", "fix applied",
		"修复", "修复方案", "修改", "改动", "解决方案", "总结", "修正", "修正内容", "対応", "変更", "変更点", "変更内容",
	}},
	{checkSection, cue.List{"verification", "verified", "validation", "testing", "test", "tests", "test plan", "test results", "checks", "验证", "测试", "検証", "確認", "テスト"}},
	{costSection, cue.List{"tradeoff", "tradeoffs", "trade-off", "trade-offs", "downside", "downsides", "cons", "alternatives considered", "rejected", "代价", "缺点", "トレードオフ", "欠点"}},
	{openSection, cue.List{
		"next step", "next steps", "follow-up", "follow-ups", "remaining", "remaining work", "todo", "to do", "still to do",
		"not done", "后续", "下一步", "待办", "残課題", "次のステップ",
	}},
	{caveatSection, cue.List{
		"caveat", "note", "side note", "heads-up", "heads up", "warning", "important", "gotcha", "limitation", "known limitation",
		"thing to watch", "thing to note", "thing to know", "behavior change", "behaviour change", "注意",
	}},
	{findingSection, cue.List{"finding", "findings", "what i found", "conclusion", "answer", "bottom line", "tl;dr", "verdict", "takeaway", "result", "results", "结论", "发现", "結論", "調査結果"}},
	{adviceSection, cue.List{"recommendation", "recommended", "take", "suggestion", "proposal", "建议", "推荐", "推奨", "提案"}},
}

const (
	stopWords = " a about after all also an and any are as at be because been before being both but by can could did do does don doesn " +
		"for from get had has have how if in instead into is isn it its just let like ll make may me more my no not now of on once one only or other " +
		"our out please re really should so some still such than that the their them then there these they this those to too up us use used uses " +
		"using ve via want was we were what when where which while who why will with would yeah yes ok okay you your " +
		"add added fix fixed change changed update updated issue problem bug file files work works new thing things "
	// genericWords could be in the title of any note.
	genericWords = "fail failure failing test build ci e2e job error errors lint code logic broken unit integration compile remaining implementation " +
		"feature function method comment review new existing properly correctly handling case red main first initial version next step built addressed finding"
	// announcingWords are all that "Now I see the real problem" is made of.
	announcingWords = "found find see understand spotted identified confirmed traced clear clearly real actual exact root cause culprit " +
		"underlying main core key whole full picture happening going here smoking gun two three several"
	stopCharacters = "的了是在和与把被我你它这那就都也而及或个们吗吧请"
)
