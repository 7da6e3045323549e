package templates

// CaptureLabels are the fixed words, in one language, of the notes that the
// rules write.
type CaptureLabels struct {
	// Colon follows a label, and Comma parts the items of a list.
	Colon, Comma string
	// The labels of a note's paragraphs.
	Problem, Question, Error, Cause, Fix, Change, Decision, Background, Why, Tried, Rejected, TradeOff, Caveat, Checked, Open string
	// Before heads how things were, and Reported what only the agent has seen.
	Before, Reported string
	// Passed takes commands, and Cured the one that failed before the change.
	Passed, Cured, StillFails string
	// Tested takes the files of tests.
	Tested string
	// FixedIn takes an area and a symptom; ChangedIn takes an area.
	Fixed, FixedIn, ChangedIn string
	// Rule and Accepted say where a decision came from.
	Rule, Accepted string
	// Unconfirmed says that the agent only expected its fix to work.
	Unconfirmed string
	// Session takes the subject of a session.
	Session string
}

// ForCapture returns the labels of a language such as "zh" or "ja-JP", or English.
func ForCapture(language string) CaptureLabels {
	switch Language(language) {
	case "zh":
		return CaptureLabels{
			Colon: "：", Comma: "、",
			Problem: "问题", Question: "提问", Error: "报错", Cause: "原因", Fix: "修复", Change: "改动", Decision: "决定", Background: "背景",
			Before: "改动前", Reported: "据智能体报告",
			Why: "理由", Tried: "曾尝试，已放弃", Rejected: "未采用", TradeOff: "代价", Caveat: "注意", Checked: "验证", Open: "遗留",
			Passed: "%s 通过。", Cured: "%s 修改前失败，修改后通过。", StillFails: "%s 仍然失败。",
			Tested: "新增或修改了 %s 中的测试。",
			Fixed:  "已修复", FixedIn: "已修复（%s）：%s", ChangedIn: "修改 %s",
			Rule: "用户定下的长期规则。", Accepted: "由智能体提议，用户同意。",
			Session: "%s（会话总结）", Unconfirmed: "尚未在报告问题的环境中确认修复。",
		}
	case "ja":
		return CaptureLabels{
			Colon: "：", Comma: "、",
			Problem: "問題", Question: "質問", Error: "エラー", Cause: "原因", Fix: "修正", Change: "変更", Decision: "決定", Background: "背景",
			Before: "変更前", Reported: "エージェントの報告",
			Why: "理由", Tried: "試して取りやめたこと", Rejected: "不採用", TradeOff: "トレードオフ", Caveat: "注意", Checked: "確認", Open: "残課題",
			Passed: "%s は成功。", Cured: "%s は変更前に失敗し、変更後は成功。", StillFails: "%s はまだ失敗する。",
			Tested: "%s のテストを追加・更新。",
			Fixed:  "修正済み", FixedIn: "修正済み（%s）：%s", ChangedIn: "%s を変更",
			Rule: "ユーザーが定めた恒常的なルール。", Accepted: "エージェントが提案し、ユーザーが承認。",
			Session: "%s（セッションのまとめ）", Unconfirmed: "報告された環境での修正の確認はまだ。",
		}
	}
	return CaptureLabels{
		Colon: ": ", Comma: ", ",
		Problem: "Problem", Question: "Asked", Error: "Error", Cause: "Cause", Fix: "Fix", Change: "Change", Decision: "Decision", Background: "Background",
		Before: "Before", Reported: "The agent reported",
		Why: "Why", Tried: "Tried and dropped", Rejected: "Rejected", TradeOff: "Trade-off", Caveat: "Caveat", Checked: "Checked", Open: "Left open",
		Passed: "%s passed.", Cured: "%s failed before the change and passed after it.", StillFails: "%s still failed.",
		Tested: "Tests were added or updated in %s.",
		Fixed:  "Fixed", FixedIn: "Fixed in %s: %s", ChangedIn: "Change %s",
		Rule: "Laid down by the user as a standing rule.", Accepted: "Proposed by the agent and accepted by the user.",
		Session: "%s (session summary)", Unconfirmed: "The fix was not confirmed where the fault was reported.",
	}
}
