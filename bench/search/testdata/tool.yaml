# Twenty notes from the vault of an imagined command-line tool that records
# agent sessions in git and mirrors repositories. A model wrote them.
- id: t01
  type: bugfix
  title: Send telemetry from a detached process
  description: Flushing the PostHog client on exit delayed every command by 300 ms.
  files: [cli/telemetry/send.go]
  body: Each command waited for the analytics upload before it returned to the shell, and for the whole timeout when offline. The event now goes to a child process that outlives the command. Opting out skips the child too.
- id: t02
  type: decision
  title: Keep secrets out of process arguments
  description: Anything in argv is visible to every user through ps.
  files: [cli/telemetry/spawn.go]
  body: A subprocess gets API keys and tokens from its environment or stdin, never on the command line. The analytics child reads its endpoint and key from the build instead of from the payload.
- id: t03
  type: discovery
  title: Detaching a child process needs separate code on Windows
  description: Setpgid exists only on Unix, so the spawn function sits behind build tags.
  files: [cli/telemetry/spawn_unix.go, cli/telemetry/spawn_other.go]
  body: The Windows build failed with an undefined function because only the unix file defined it. Every function in a file with a build tag needs a twin for the other platforms, even one that does nothing.
- id: t04
  type: bugfix
  title: Ask the git CLI whether the work tree is dirty
  description: go-git's Status does not read the global ignore file, so ignored files looked like uncommitted changes.
  files: [cli/gitops.go]
  body: Resume refused to switch branches in a clean repository. go-git honours .gitignore but not core.excludesFile or ~/.config/git/ignore. The check now runs git status --porcelain.
- id: t05
  type: decision
  title: Tests never touch the developer's git config
  description: Each test sets HOME and GIT_CONFIG_GLOBAL to a temporary folder.
  files: [testutil/repo.go]
  body: A test once ran git config --global and left a wrong email address behind. Use testutil.NewRepo, which isolates the configuration, and set options in that repository only.
- id: t06
  type: bugfix
  title: Accept a string or a list as the content of a Gemini message
  description: User messages hold an array of parts and model messages a string, so parsing the transcript failed.
  files: [agent/gemini/transcript.go]
  body: "No checkpoint was made for Gemini sessions: `json: cannot unmarshal array into Go struct field Message.content of type string`. A custom UnmarshalJSON joins the text parts."
- id: t07
  type: decision
  title: One checkpoint trailer points to one commit on the sessions branch
  description: The trailer of a real commit must resolve without ambiguity, with manual and auto-commit strategies alike.
  files: [strategy/autocommit.go, checkpoint/store.go]
  body: Writing a checkpoint twice gave two metadata commits with the same id. A checkpoint whose tree equals the last one is now skipped.
- id: t08
  type: bugfix
  title: Skip the service line of a smart HTTP advertisement
  description: Listing the target's refs failed on the first pkt-line.
  files: [internal/proto/refs.go]
  body: "Over HTTP, git-receive-pack opens with a comment line and a flush before the refs. The decoder read it as a hash and said `pkt-line 1: cannot read hash, pkt-line too short`. It is now stripped first."
- id: t09
  type: discovery
  title: The go-git v6 alphas change the packp API
  description: Upgrading from one alpha to the next breaks capability lists and upload requests.
  files: [go.mod, internal/proto/fetch.go]
  body: Capabilities became values instead of pointers, and the request constructors are gone. Update go-billy in the same commit, to the pseudo-version that go-git requires.
- id: t10
  type: decision
  title: Fall back to the other SSH command automatically
  description: Some hosts refuse the first form, and users should not need a flag for it.
  files: [internal/transport/ssh.go]
  body: When the first attempt fails the second is tried, and if both fail the two errors are joined so that neither cause is lost. Matching on GitHub's wording was rejected as too specific.
- id: t11
  type: feature
  title: Stream packfiles instead of buffering them
  description: Mirroring a large repository used 4 GB of memory.
  files: [internal/syncer/relay.go]
  body: The pack from the source is piped straight into the push. Peak memory is now under 60 MB whatever the size, but a failed push must fetch again.
- id: t12
  type: decision
  title: Never force-push unless asked
  description: A branch that has diverged on the target is reported and skipped.
  files: [internal/syncer/plan.go]
  body: Overwriting commits that exist only on the mirror cannot be undone. Non-fast-forward updates and moved tags need --force.
- id: t13
  type: bugfix
  title: Retry requests that hit the rate limit
  description: A 429 from the host aborted the whole sync.
  files: [internal/transport/retry.go]
  body: The client honours Retry-After and otherwise backs off exponentially with jitter, five times at most. Pushes are not retried, since their body has been consumed.
- id: t14
  type: decision
  title: Log with slog to a file, never to stdout
  description: Agents parse a hook's stdout, so any stray line breaks them.
  files: [cli/logging/logger.go]
  body: Debug output goes to the session's log file as JSON. Prompts and file contents are never logged.
- id: t15
  type: bugfix
  title: Normalise path separators in checkpoints
  description: Backslashes from Windows became part of file names in git trees.
  files: [checkpoint/tree.go]
  body: Rewinding on macOS created files with a backslash in their name. Paths now pass through filepath.ToSlash before they enter a tree.
- id: t16
  type: discovery
  title: The rewind integration test is flaky because of one-second mtimes
  description: Two writes within a second look unchanged on the CI runner's file system.
  files: [integration/rewind_test.go]
  body: TestRewindRestoresFiles failed about one run in twenty. Comparing content hashes instead of modification times cured it; sleeping only hid it.
- id: t17
  type: decision
  title: Store the login token in the system keychain
  description: A plain file in the home folder ended up in people's dotfile repositories.
  files: [cli/auth/store.go]
  body: Credentials go to the keychain, or Secret Service on Linux. Headless machines set an environment variable instead.
- id: t18
  type: feature
  title: Release with GoReleaser from a tag
  description: Pushing a v tag builds, signs and publishes the binaries and the Homebrew formula.
  files: [.goreleaser.yaml]
  body: The macOS binaries must be notarized or Gatekeeper blocks them. The changelog section for the version becomes the release notes.
- id: t19
  type: decision
  title: 配置文件只用 JSON 格式
  description: 不再支持 YAML，因为缩进错误很难排查。
  files: [cli/settings.go]
  body: 本地设置覆盖项目设置。遇到未知字段时报错，不要悄悄忽略。
- id: t20
  type: bugfix
  title: Leave the terminal usable after Ctrl-C in a picker
  description: An interrupt left the cursor hidden and echo off.
  files: [cli/picker.go]
  body: The signal handler exited before the interactive prompt restored the terminal. It now cancels the context, and the deferred cleanup runs.
