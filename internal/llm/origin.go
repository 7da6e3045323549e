package llm

// An Origin says where a session's own requests went.
type Origin struct {
	Agent string `json:"agent,omitempty"`
	Model string `json:"model,omitempty"`
	// Dir is the folder whose settings the agent read.
	Dir string `json:"dir,omitempty"`
	// Route is a hash of what chooses the endpoint and the account. It is empty
	// for a session that no hook saw.
	Route string `json:"route,omitempty"`
}

// OriginOf returns the origin of the session whose hook this process is.
func OriginOf(agent, model, dir string) Origin {
	return Origin{Agent: agent, Model: model, Dir: dir}
}
