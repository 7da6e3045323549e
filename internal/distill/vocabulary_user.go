package distill

import "memvault/internal/distill/cue"

// The words by which a prompt shows what the user wants.
var (
	courtesies = cue.List{
		"please", "pls", "can you", "could you", "would you", "can we", "could we", "will you", "also", "just", "now", "next", "then", "and",
		"i want you to", "i'd like you to", "i need you to", "i'd like to", "i want to", "we need to", "let's", "lets", "help me", "go ahead and",
		"请", "帮我", "麻烦",
	}
	// planPreambles are what clients put before a plan that the agent wrote and the user approved.
	planPreambles = cue.List{"implement the following plan"}

	outputMarks = cue.List{"^```", "^>", "^$ ", "^❯", "^➜", "^% ", "^Traceback", "^--- FAIL"}

	// followsOn opens a prompt that answers the agent.
	followsOn = cue.List{"yes", "yeah", "yep", "no", "nope", "hm", "hmm", "wait", "right", "actually", "嗯", "はい"}
	deictics  = cue.List{"it", "this", "that$", "^that", "do that", "these", "those", "them", "the same", "here", "above", "^but", "它", "这个", "那个", "これ", "それ"}
	questions = cue.List{
		"what", "why", "how", "when do", "when does", "when is", "when did", "where is", "where are", "where do", "where does", "which", "who", "is", "are", "does", "did", "do we", "do you", "do i", "should", "shouldn't", "can", "could", "would",
		"为什么", "怎么", "是不是", "なぜ",
	}
	openQuestions   = cue.List{"why", "how", "which", "what"}
	questionEndings = cue.List{"吗$", "呢$", "ですか$", "ますか$", "でしょうか$", "right$"}
	// requestWords show an order that starts with no verb we know.
	requestWords = cue.List{"please", "should", "^find", "^look", "^go", "^try", "^do", "^get", "^see", "^take", "^work", "^figure", "^review", "^address", "^help", "^finish", "^continue", "^let", "fix", "we need", "want", "请", "帮我", "ください", "して$"}
	pleas        = cue.List{", fix", ", please", ", can you", ", could you", ", try", " - fix", " - can you", "，帮我", "，请", "，麻烦", ", we should", ", we need to", ", let's", ", any idea", ", what"}
	askedNicely  = cue.List{"can you", "could you", "would you", "please"}
	// sightings come before a symptom, and can go.
	sightings = cue.List{"i noticed that", "i noticed", "i've noticed that", "i've noticed", "we noticed that", "we noticed", "it seems that", "it looks like", "looks like"}
	// needs show a sentence that says why something is wanted.
	needs = cue.List{
		"right now", "currently", "today", "at the moment", "because", "need", "needs", "complain*", "asked for", "asking for", "keep", "keeps", "too",
		"can't", "cannot", "no way", "by hand", "manually", "has to", "have to", "confusing", "annoying", "hard to", "so that",
	}
	errorReports = cue.List{"error*", "fails", "failing", "报错", "エラー"}

	complaints = cue.List{
		"fix*", "bug*", "error*", "fail*", "broke*", "crash*", "wrong*", "regress*", "incorrect*", "doesn't work", "not working", "isn't working",
		"hang*", "leak*", "slow*", "flak*", "off by", "exception*", "panic*", "times out", "timing out", "stuck", "debug*", "^shouldn't",
		"修复", "报错", "错误", "失败", "崩溃", "不对", "问题", "修正", "直して", "バグ", "エラー", "不具合", "失敗",
	}
	breakages = cue.List{"bug*", "broke*", "crash*", "regress*", "fails", "failing", "root cause", "incorrect*", "wrong*", "报错", "崩溃", "バグ", "不具合"}
	// reviewRounds ask for many small things at once.
	reviewRounds  = cue.List{"review comments", "pr comments", "review feedback", "pr feedback", "these comments", "the comments", "nits"}
	rebases       = cue.List{"finish the rebase", "have conflicts", "the conflicts"}
	severalFaults = cue.List{
		"two bugs", "three bugs", "four bugs", "both bugs", "these bugs", "two separate", "two unrelated", "three separate", "both are fixed", "fixed both",
		"both issues", "all three", "两个问题", "三个问题", "两个 bug", "2つの",
	}
	featureVerbs  = cue.List{"^add", "^implement", "^create", "^build", "^support", "^introduce", "^allow", "^enable", "^expose", "^feat*", "添加", "新增", "增加", "实现", "支持", "追加", "実装"}
	refactorVerbs = cue.List{
		"^refactor*", "^extract", "^split", "^rename", "^move", "^simplify", "^restructure", "^consolidate", "^clean up", "^inline", "^deduplicate",
		"重构", "拆分", "リファクタ",
	}
	upgradeVerbs = cue.List{"bump", "upgrade", "downgrade"}
	fixVerbs     = cue.List{"^fix*", "^hotfix", "^bugfix", "^perf", "^prevent", "^stop", "^correct", "^resolve", "^repair", "修复", "修正"}

	research = cue.List{
		"investigat*", "research*", "find out", "figure out", "look into", "dig into", "analy*", "diagnos*", "compare", "evaluate", "explore", "audit",
		"trace", "study", "root cause", "why", "what's causing", "what is causing", "work out", "determine",
		"调查", "调研", "研究", "分析", "排查", "为什么", "比较", "查明", "弄清", "調査", "調べ", "なぜ", "比較",
	}
	// statusQuestions ask about the moment, so their answers do not last.
	statusQuestions = cue.List{
		"review", "status", "what changed", "what did", "summarize", "summarise", "recap", "the diff", "this pr", "the pr", "this branch", "run the tests",
		"what do you think", "what you think", "审查", "总结", "レビュー",
	}

	acceptances = cue.List{
		"yes", "yeah", "yep", "yup", "sure", "ok", "okay", "agreed", "agree", "i agree", "sounds good", "sounds right", "makes sense", "lgtm", "go ahead",
		"go for it", "do it", "do that", "please do", "let's do", "lets do", "let's go with", "lets go with", "go with", "we'll go with", "let's use",
		"good idea", "approved", "proceed", "option", "perfect", "great",
		"好", "可以", "行", "同意", "就这么", "就按", "就用", "按你说的", "用方案", "はい", "お願いします", "それで", "いいですね", "そうしましょう",
	}
	// goAheads accept whatever else the prompt goes on to say.
	goAheads = cue.List{"do it", "do that", "go for it"}
	// commitments are acceptances that decide, even if nothing is done yet.
	commitments = cue.List{
		"agree*", "let's", "lets", "go with", "sounds good", "approved", "do that", "option", "同意", "就这么", "就按", "就用", "方案", "それで", "そうしましょう",
	}
	refusals = cue.List{
		"^no", "^nope", "^nah", "but", "don't", "do not", "not", "instead", "rather", "wait", "hold on", "later", "never mind",
		"不要", "不用", "不行", "但是", "先别", "算了", "いいえ", "やめ", "でも", "ではなく",
	}
	optionWords = cue.List{"option", "approach", "alternative", "方案", "案"}
	followUps   = cue.List{"^continue", "^go on", "^keep going", "^proceed", "^finish", "^resume", "继续", "続けて"}
	// disputes say that the last piece of work was not right.
	disputes = cue.List{
		"still", "didn't work", "doesn't work", "didn't help", "didn't fix", "not fixed", "same error", "same problem", "that's not", "that broke",
		"还是", "仍然", "没用", "没有解决", "まだ", "直っていない", "直ってない",
	}
	corrections    = cue.List{"^no", "^nope", "^actually", "instead", "^不对", "^不要", "代わりに"}
	secondThoughts = cue.List{"^actually", "on second thought*", "changed my mind", "^wait", "还是算了", "やっぱり"}
	reversals      = cue.List{"revert*", "undo", "roll back", "roll it back", "rollback", "back out", "back it out", "scrap", "discard", "撤销", "回滚", "还原", "元に戻", "取り消"}

	// standingLeads make what follows a rule for all later work, and can go.
	standingLeads = cue.List{
		"from now on", "from here on", "going forward", "moving forward", "in future", "in the future", "for the future", "as a rule", "as a general rule",
		"rule:", "new rule", "team rule", "project rule", "house rule", "convention:", "policy:", "decision:", "remember:", "remember that", "remember to",
		"our convention is to", "our policy is to", "our rule is to", "the rule is", "we decided to", "we've decided to", "we have decided to",
		"we decided that", "we agreed to", "in this repo", "in this repository", "in this project", "in this codebase",
		"从现在开始", "从现在起", "从今以后", "从今往后", "从今天起", "今后", "以后", "往后", "记住", "规则：", "约定：", "我们决定",
		"今後は", "今後", "これからは", "以後", "以降は", "ルール：",
	}
	// placeLeads are the standingLeads that may as well start a description.
	placeLeads    = cue.List{"in this", "remember to", "remember that", "in the future", "in future"}
	thisProject   = cue.List{"this repo", "this repository", "this project", "this codebase", "这个项目", "这个仓库"}
	standingEnds  = cue.List{"from now on", "going forward", "from here on"}
	standingMarks = cue.List{"一律", "永远不要", "永远别", "^禁止", "始终使用"}
	japaneseMarks = cue.List{"必ず", "常に", "絶対に"}
	prohibitions  = cue.List{"don't", "do not", "no", "only", "avoid"}
	obligations   = cue.List{"must", "should", "always", "never", "have to", "has to", "go in", "goes in", "go through", "goes through", "get", "gets", "are", "is"}
	// habits are verbs of convention: "we always use" is no bug report.
	habits = cue.List{"use", "keep", "store", "commit", "prefer", "put", "name", "pin", "squash", "rebase", "merge", "deploy", "push"}
	wishes = cue.List{"want to", "could", "can", "may", "will need", "hope", "再说", "可能", "也许", "再做", "再改", "予定", "たい"}
	// quotations show that a prompt passes on the words of someone else.
	quotations   = cue.List{"reviewer*", "review comment*", "review:", "comment:", "feedback:", "nit", "consider", "says", "said", "wrote", "plan:", "^#", "\n#", "^>", "\n>", "评审", "レビュー"}
	absolutes    = cue.List{"always", "never", "don't ever", "do not ever"}
	ruleSubjects = cue.List{"please", "we", "you", "we'll", "we will", "should", "must", "make sure to", "make sure you", "i want you to", "let's", "我们", "请"}
	modals       = cue.List{"must always", "must never", "should always", "should never"}
	// japaneseOrders end an instruction, which tells 必ず in a rule from 必ず in a report.
	japaneseOrders = cue.List{"こと$", "ください$", "下さい$", "して$", "使って$", "ないで$", "禁止$", "します$", "しましょう$"}
	// occasions tie an instruction to the task at hand.
	occasions = cue.List{
		"here$", "here,", "here;", "in here", "this line", "this function", "this method", "this file", "this test", "this pr", "this one", "this time", "for now", "today", "yet",
		"never mind", "maybe", "might", "wonder", "这里", "这次", "暂时", "ここ", "今回", "とりあえず",
	}
	// manners are about how the agent treats one user, not about the project.
	manners    = cue.List{"me", "my", "i", "ask", "answer", "reply", "respond", "apologi*", "explain", "回答", "回复", "问我", "返答", "答えて"}
	ruleBreaks = cue.List{", because", " because", ", since", " since", ", as ", ", so", ", otherwise", ", it ", ", they ", "; ", " — ", " - ", ": ", "，因为", "因为", "，否则", "，以免", "；"}
	retraction = cue.List{"forget that rule", "forget the rule", "scratch that", "ignore that rule", "drop that rule", "take that back", "取消这条规则", "そのルールは取り消"}
)
