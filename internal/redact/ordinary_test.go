package redact

import (
	"strings"
	"testing"
)

func TestDependenciesLinksAndXMLSurvive(t *testing.T) {
	for text := range strings.SplitSeq(strings.TrimSpace(ordinaryLines), "\n") {
		text = strings.ReplaceAll(text, "⏎", "\n")
		if got := (&Session{Personal: true}).Text(text); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}

const ordinaryLines = `
"next-auth": "5.0.0-beta.25"
"jsonwebtoken": "^9.0.0-rc.1",
"cookie": ">=0.7.0-alpha.3 <1"
"@octokit/auth-token": "npm:@acme/token@4.0.0-next.7"
"generate-password": "1.7.x"
"secure-password": "latest"
"@acme/secret": "workspace:^1.0.0"
"@acme/password": "workspace:*"
"next-auth": "github:nextauthjs/next-auth#v5beta25"
"basic-auth": "file:../auth2"
"client-secret": "~2.1.0 || ^3.0.0-0"
google-auth==2.29.0rc1
django-password==1.0.post2
python-secret = "^0.4.0b2"
secret = { version = "0.10.3-pre.1" }
rpassword = "7.3.1-rc2"
github.com/acme/auth v0.0.0-20240102150405-2083cf940afa
github.com/sethvargo/go-password v0.3.1-0.20240102150405-2083cf940afa
next-auth: 5.0.0-beta.25(react@19.0.0)
next-auth@5.0.0-beta.25:
Pin next-auth to 5.0.0-beta.25 for now.
implementation 'com.auth0:java-jwt-token:4.4.0-RC1'
implementation("io.jsonwebtoken:jjwt-api:0.12.6")
com.google.auth:google-auth-library-oauth2-http:1.23.0
image: registry.acme.io/auth:2024.11.3-alpine3.20
"token": "./dist/esm5/token2.js"
"./auth": "dist/auth/index2.mjs"
"test:auth": "vitest run auth2"
See [reset your password](docs/reset-password2.md) and [token](#token-v2-format).
[password]: docs/password.md
[api-key]: ../guides/api-key-v2.md
[auth]: #section-2-authentication
[token]: <https://example.com/token/v2>
Password: [see the runbook](ops/runbook.md)
**Auth:** [ADR-0012](0012-use-oauth2.md)
- secret: [[rotating-keys-2024]]
The password is [documented](docs/v2/login.md).
[Password reset](https://example.com/help/Ab3dE5fG7hJ9kL1m) is self-service.
The [API key guide](https://docs.google.com/document/d/1aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5bC7dE9f/edit) says more.
![token flow](img/token-flow-2024-v2.png)
<password>${env.DB_PASSWORD}</password>
<password><value ref="db"/></password>
<password>⏎  <minLength>12</minLength>⏎</password>
<secret><name>db-creds</name></secret>
<token><![CDATA[]]></token>
<password></password>
<password/><user>dev</user>
<auth.version>2.1.0-RC1</auth.version>
<version.auth>2.1.0.Final</version.auth>
<input type="password" name="password" autocomplete="current-password"/>
<xs:element name="password" type="xs:string"/>
<string name="password">Password</string>
<EditText android:password="true" android:id="@+id/password1"/>
<Reference Include="A"><Private>False</Private></Reference>
<repository><private>true</private></repository>
<Reference Include="System.Web, PublicKeyToken=b03f5f7f11d50a3a"/>
<assemblyIdentity name="Newtonsoft.Json" publicKeyToken="30ad4fe6b2a6aeed"/>
<entry key="messageKey" value="errors.login2.failed"/>
xmlns:auth="urn:acme:auth:2024"
[https://example.com](mailto:help@example.com)
[docs](https://example.com),[mail](mailto:help@example.com)
[a](http://localhost:3000)/[b](https://example.com/@shop)
[https://example.com](https://example.com/@shop/post)
<url>http://localhost:8080</url><mail>dev@example.com</mail>
http://localhost:3000,dev@example.com
[Reset password](/account/reset2)
[Forgot your password?](help/Forgot2024)
Read [Password rules](PasswordRules2024) before you log in.
See the login flow in [[Login2024]] and [[auth/token|the token]].
password: [policy][1]
[secret]: /ops/Secrets2024
[password]: https://example.com/reset "Reset"
The token [spec](https://www.rfc-editor.org/rfc/rfc7519#section-4.1) has it.
<a href="/password">reset2024</a>
<password>required</password>
<password type="hash"/>
<secret ref="db2Secret"/>
<Param path="--password" type="string">
<auth>Container</auth>
<token>IDENTIFIER</token>
<artifactId>spring-security-oauth2-token</artifactId><version>6.2.0-M1</version>
<label for="password">Passwort</label>
<key>NSPasswordUsageDescription</key><string>Unlock</string>
<property name="password" value="${db.password}"/>
<property name="password" ref="dbPassword2"/>
<PackageReference Include="Acme.Auth" Version="8.0.0-preview.7"/>
<password>@db.password@</password>
<Password>$(DbPassword)</Password>
android:hint="@string/password" app:password="@{model.password}"
"node_modules/js-tokens": {⏎"integrity": "sha512-aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5bC7dE9f/aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5b=="
"next-auth@npm:5.0.0-beta.25":
"passport": "0.7.0", "passport-jwt": "4.0.1", "cookie": "0.7", "@inquirer/password": "^4", "csrf-token": "1.x", "keytar-password": "*"
"@inquirer/password": "next", "@acme/secret": "canary", "@acme/password": "4"
"next-auth": "0.0.0-pr.11562.ed0fce23"
"next-auth": "nextauthjs/next-auth#8f3a2c1"
gem "devise-password", "~> 4.9"
ansible-vault-password>=1.2
password-strength = "0.0.3.post2"
golang.org/x/oauth2/token v0.21.0 h1:aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5bC7dE9f=
"symfony/password": "7.1.*", "firebase/php-token": "dev-main#a1b2c3d"
`
