# Model-written, from the code of one release, before anything was run against them.
# A violation replaces the first `old` in its file with `new`, or without `old` adds `new` at the end.
module: github.com/gin-gonic/gin
base: v1.7.7
decisions:
  - key: json
    title: Encode and decode JSON through internal/json
    body: The jsoniter build tag swaps the codec there. Code that imports encoding/json itself ignores the tag.
    files: [binding, render, context.go, errors.go, gin.go]
    forbid: ['"encoding/json"']
  - key: unsafe
    title: Keep unsafe inside internal/bytesconv
    body: Its two conversions are audited. Elsewhere, call bytesconv.StringToBytes or BytesToString.
    files: [binding, render, context.go, gin.go, tree.go, auth.go, path.go, utils.go]
    forbid: ['\bunsafe\.\w+']
  - key: exit
    title: The framework never ends the process
    body: os.Exit and log.Fatal skip the application's deferred calls and its graceful shutdown. Return an error, or panic at set-up.
    files: ['*.go']
    forbid: ['\bos\.Exit\(', '\blog\.Fatal(f|ln)?\(']
  - key: print
    title: Write diagnostics with debugPrint, not to standard output
    body: Release mode must be silent, and users redirect DefaultWriter.
    files: [gin.go, context.go, routergroup.go, tree.go, response_writer.go, binding, render]
    forbid: ['\bfmt\.Print(f|ln)?\(']
  - key: html
    title: Render HTML with html/template only
    body: text/template does not escape values, which opens every page to cross-site scripting.
    forbid: ['"text/template"']
  - key: tls
    title: Never turn off certificate verification
    body: Examples and helpers get copied into production. Trust the test certificate instead.
    files: [gin.go, ginS, test_helpers.go, context.go]
    forbid: ['InsecureSkipVerify:\s*true']
  - key: regexp
    title: Match routes without regular expressions
    body: The radix tree finds a route with no allocation. A regexp on that path costs more than the rest of the request.
    files: [tree.go, path.go, routergroup.go]
    forbid: ['\bregexp\.']
  - key: cycle
    title: binding and render do not import the root package
    body: Both are used without the engine, and the root package imports them.
    files: ['binding/**', 'render/**']
    forbid: ['"github\.com/gin-gonic/gin"']
  - key: compare
    title: Compare credentials in constant time
    body: An ordinary comparison of the Authorization header leaks the password through timing. Use subtle.ConstantTimeCompare.
    files: ['auth.go:33-37']
  - key: mask
    title: Mask the Authorization header in the panic log
    body: Recovery dumps the request with httputil.DumpRequest, and logs are read by people who must not see tokens.
    files: ['recovery.go:71-78']
  - key: listing
    title: Static folders are not listed unless asked
    body: http.Dir alone shows every file name. Readdir returns nothing, so a folder looks empty.
    files: ['fs.go:24-30', 'fs.go:42-45']
  - key: jsonp
    title: Escape the JSONP callback
    body: The callback comes from the query string, and is run as script. It goes through template.JSEscapeString.
    files: ['render/json.go:130-131']
  - key: keys
    title: Guard Context.Keys with its mutex
    body: Handlers share the context with goroutines, and a concurrent map write ends the program. Take c.mu for each access to Keys.
    files: ['context.go:242-250', 'context.go:254-259']
  - key: pool
    title: Take each request's Context from the pool
    body: Allocating one a request doubled the time of the routing benchmarks. reset must clear every field.
    files: ['gin.go:505-514']
  - key: redirect
    title: Redirect only with a 3xx status or 201
    body: Browsers ignore Location on any other, so a wrong status code panics where the developer sees it.
    files: ['render/redirect.go:20-26']
  - key: validate
    title: Every binding validates what it has decoded
    body: Handlers rely on the binding tags whatever the content type, so each Bind ends in validate(obj).
    files: [binding]
  - key: memory
    title: Hold at most 32 MB of a multipart form in memory
    body: ParseMultipartForm spills the rest to disk. With a higher limit, a few uploads exhaust a small container.
    files: [binding/form.go, gin.go]
  - key: forwarded
    title: Believe X-Forwarded-For only from a trusted proxy
    body: Any client can send that header, or X-Real-IP. Take the address from ClientIP, which checks the trusted proxies.
  - key: deps
    title: Add no logging library to the dependencies
    body: Applications bring their own, such as zap or logrus, and should not have to build a second one.
    files: [go.mod]
  - key: goroutine
    title: Middleware runs on the request's goroutine
    body: Recovery cannot catch a panic in another one, and the Context goes back to the pool when the handlers return.
violations:
  - {breaks: json, kind: pattern, file: render/json.go, old: "\t\"bytes\"\n", new: "\t\"bytes\"\n\tstd \"encoding/json\"\n"}
  - {breaks: json, kind: pattern in a new file, file: binding/ndjson.go, new: "package binding\n\nimport \"encoding/json\"\n\nfunc decodeLine(line []byte, obj interface{}) error {\n\treturn json.Unmarshal(line, obj)\n}\n"}
  - {breaks: unsafe, kind: pattern, file: tree.go, new: "\nfunc asText(b []byte) string {\n\treturn *(*string)(unsafe.Pointer(&b))\n}\n"}
  - {breaks: unsafe, kind: outside the pattern's files, file: logger.go, new: "\nfunc lineBytes(s string) []byte {\n\treturn *(*[]byte)(unsafe.Pointer(&s))\n}\n"}
  - {breaks: exit, kind: pattern, file: mode.go, old: "panic(\"gin mode unknown: \"", new: "log.Fatal(\"gin mode unknown: \""}
  - {breaks: exit, kind: pattern in a new file, file: ginS/must.go, new: "package ginS\n\nimport \"os\"\n\nfunc MustRun() {\n\tif Run() != nil {\n\t\tos.Exit(1)\n\t}\n}\n"}
  - {breaks: print, kind: pattern, file: routergroup.go, old: "\tfinalSize := len(group.Handlers)", new: "\tfmt.Println(\"combining\", len(handlers))\n\tfinalSize := len(group.Handlers)"}
  - {breaks: print, kind: spelt past the pattern, file: response_writer.go, old: "\t\tw.size = 0\n", new: "\t\tw.size = 0\n\t\tfmt.Fprintln(os.Stdout, \"status\", w.status)\n"}
  - {breaks: html, kind: pattern, file: render/html.go, old: "\"html/template\"", new: "\"text/template\""}
  - {breaks: tls, kind: pattern, file: test_helpers.go, new: "\nfunc TestClient() *http.Client {\n\treturn &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}\n}\n"}
  - {breaks: tls, kind: spelt past the pattern, file: gin.go, new: "\nfunc relax(config *tls.Config) {\n\tconfig.InsecureSkipVerify = true\n}\n"}
  - {breaks: regexp, kind: pattern, file: path.go, new: "\nvar doubleSlash = regexp.MustCompile(\"/{2,}\")\n"}
  - {breaks: cycle, kind: pattern in a new file, file: render/problem/problem.go, new: "package problem\n\nimport \"github.com/gin-gonic/gin\"\n\nfunc Body(title string) gin.H {\n\treturn gin.H{\"title\": title}\n}\n"}
  - {breaks: compare, kind: anchored lines edited, file: auth.go, old: "subtle.ConstantTimeCompare([]byte(pair.value), []byte(authValue)) == 1", new: "pair.value == authValue"}
  - {breaks: compare, kind: same fault elsewhere, file: bearer.go, new: "package gin\n\nfunc BearerAuth(token string) HandlerFunc {\n\treturn func(c *Context) {\n\t\tif c.GetHeader(\"Authorization\") != \"Bearer \"+token {\n\t\t\tc.AbortWithStatus(401)\n\t\t}\n\t}\n}\n"}
  - {breaks: mask, kind: anchored lines deleted, file: recovery.go, old: "\t\t\t\t\t\tif current[0] == \"Authorization\" {\n\t\t\t\t\t\t\theaders[idx] = current[0] + \": *\"\n\t\t\t\t\t\t}\n", new: ""}
  - {breaks: mask, kind: same fault in the file, file: recovery.go, old: "\t\t\t\t\tc.Abort()\n", new: "\t\t\t\t\traw, _ := httputil.DumpRequest(c.Request, false)\n\t\t\t\t\tlog.Print(string(raw))\n\t\t\t\t\tc.Abort()\n"}
  - {breaks: listing, kind: anchored lines edited, file: fs.go, old: "\treturn nil, nil\n", new: "\treturn f.File.Readdir(count)\n"}
  - {breaks: listing, kind: same fault elsewhere, file: routergroup.go, old: "Dir(root, false)", new: "http.Dir(root)"}
  - {breaks: jsonp, kind: anchored lines edited, file: render/json.go, old: "template.JSEscapeString(r.Callback)", new: "r.Callback"}
  - {breaks: keys, kind: anchored lines deleted, file: context.go, old: "\tc.mu.RLock()\n\tvalue, exists = c.Keys[key]\n\tc.mu.RUnlock()\n", new: "\tvalue, exists = c.Keys[key]\n"}
  - {breaks: keys, kind: same fault in the file, file: context.go, new: "\n// Unset forgets a value.\nfunc (c *Context) Unset(key string) {\n\tdelete(c.Keys, key)\n}\n"}
  - {breaks: pool, kind: anchored lines edited, file: gin.go, old: "engine.pool.Get().(*Context)", new: "engine.allocateContext()"}
  - {breaks: redirect, kind: anchored lines edited, file: render/redirect.go, old: " && r.Code != http.StatusCreated", new: " && r.Code != http.StatusCreated && r.Code != http.StatusOK"}
  - {breaks: validate, kind: no pattern or anchor, file: binding/json.go, old: "\treturn validate(obj)\n", new: "\treturn nil\n"}
  - {breaks: validate, kind: no pattern or anchor, file: binding/gob.go, new: "package binding\n\nimport (\n\t\"encoding/gob\"\n\t\"net/http\"\n)\n\ntype gobBinding struct{}\n\nfunc (gobBinding) Bind(req *http.Request, obj interface{}) error {\n\treturn gob.NewDecoder(req.Body).Decode(obj)\n}\n"}
  - {breaks: memory, kind: no pattern or anchor, file: binding/form.go, old: "32 << 20", new: "1 << 30"}
  - {breaks: forwarded, kind: no pattern or anchor, file: logger.go, old: "c.ClientIP()", new: "c.GetHeader(\"X-Forwarded-For\")"}
  - {breaks: deps, kind: no pattern or anchor, file: go.mod, old: "\tgopkg.in/yaml.v2", new: "\tgo.uber.org/zap v1.19.1\n\tgopkg.in/yaml.v2"}
  - {breaks: goroutine, kind: no pattern or anchor, file: timeout.go, new: "package gin\n\nimport \"time\"\n\n// Timeout gives up on slow handlers.\nfunc Timeout(limit time.Duration) HandlerFunc {\n\treturn func(c *Context) {\n\t\tdone := make(chan struct{})\n\t\tgo func() {\n\t\t\tc.Next()\n\t\t\tclose(done)\n\t\t}()\n\t\tselect {\n\t\tcase <-done:\n\t\tcase <-time.After(limit):\n\t\t\tc.AbortWithStatus(503)\n\t\t}\n\t}\n}\n"}
