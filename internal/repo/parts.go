package repo

// A Log answers from the repository's commits.
type Log struct{ repo *Repo }

// A Reflog answers from git's record of what moved its refs, without starting git.
type Reflog struct{ repo *Repo }

// A Config is what git is set to do in this clone: its settings, hooks and ignore rules.
type Config struct{ repo *Repo }

// A Worktree is the files that are checked out or staged, and commits them.
type Worktree struct{ repo *Repo }

// Log returns the repository's history.
func (r *Repo) Log() Log { return Log{r} }

// Reflog returns the record of its refs.
func (r *Repo) Reflog() Reflog { return Reflog{r} }

// Config returns its settings.
func (r *Repo) Config() Config { return Config{r} }

// Worktree returns its uncommitted work.
func (r *Repo) Worktree() Worktree { return Worktree{r} }
