package main

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// A group is the forms of some secrets, each tried in every place. In a form,
// {a20} stands for 20 draws from alphabet a. In a place, § is the secret.
type group struct {
	name          string
	forms, places []string
}

var (
	source    = rand.New(rand.NewPCG(1, 2))
	slot      = regexp.MustCompile(`\{[a-zA-Z]\d+\}`)
	alphabets = map[byte]string{
		'd': "0123456789",
		'h': "0123456789abcdef",
		'l': "abcdefghijklmnopqrstuvwxyz",
		'U': "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
		'L': "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
		'a': "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
		'u': "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_",
		'b': "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/",
		's': "!@#%^*",
	}
)

func draw(form string) string {
	return slot.ReplaceAllStringFunc(form, func(slot string) string {
		alphabet := alphabets[slot[1]]
		n, _ := strconv.Atoi(slot[2 : len(slot)-1])
		drawn := make([]byte, n)
		for i := range drawn {
			drawn[i] = alphabet[source.IntN(len(alphabet))]
		}
		return string(drawn)
	})
}

func groups() []group {
	chosenPasswords := strings.Fields(`{l7}{d2} Summer{d4}! {a12} {L5}{s1}{d2}{L4}{s1} {l10} {l5}-{l5}-{l5}`)
	return []group{
		{"vendors' keys, anywhere", strings.Fields(`
			ghp_{a36} gho_{a36} github_pat_{a22}_{a59} glpat-{u20} AKIA{U16} ASIA{U16} AIza{u35} ya29.{u120} GOCSPX-{u28}
			sk-ant-api03-{u93}AA sk-ant-oat01-{u95} sk-proj-{u156} sk-{a48} sk-or-v1-{h64} sk-{h32} gsk_{a52} xai-{a80}
			hf_{L34} r8_{a37} pplx-{a48} sk_live_{a24} rk_test_{a99} whsec_{a32} xoxb-{d12}-{d13}-{a24} xoxp-{d12}-{d12}-{d13}-{h32}
			npm_{a36} pypi-AgEIcHlwaS5vcmc{u70} dckr_pat_{u27} SG.{u22}.{u43} key-{h32} shpat_{h32} dop_v1_{h64} sbp_{h40}
			lin_api_{a40} ntn_{d11}{a35} hvs.{u95} tskey-auth-{a12}-{a33} figd_{u40} ATATT3{u180} {d10}:AA{u33}
			eyJ{a33}.eyJ{a80}.{u43} sntryu_{h64} nvapi-{u64} pcsk_{a6}_{a60}`),
			[]string{"§", "Try § instead.", "(§),", "`§`", `{"value":"§"}`, `"first\n§\n"`, "请用§试试", "https://api.test/v1?k=§&page=2",
				"+\tx := \"§\"", "| ci | § |"},
		},
		{"tokens under a name", strings.Fields(`{h32} {h40} {h64} {a20} {a32} {u43} {b40} {b86}== {U32} {h8}-{h4}-{h4}-{h4}-{h12}`),
			[]string{
				"export DATADOG_API_KEY=§", "AWS_SECRET_ACCESS_KEY=§", "aws_secret_access_key = §", `"accessToken": "§",`,
				"client_secret: §",
				`const apiKey = '§';`, `SECRET_KEY_BASE: "§"`, `-H "Authorization: Bearer §"`, "X-Auth-Token: §", "Authorization: Basic §",
				"deploy --token §", "deploy --api-key=§", "https://x.test/hook?access_token=§&v=2", "//registry.test/:_authToken=§",
				"AccountName=a;AccountKey=§;Suffix=b", `:api_key => "§"`, `<add key="ApiKey" value="§"/>`, "ENV SERVICE_TOKEN §",
				"Cookie: theme=dark; session=§", "Here is my API key: §", "the token is §", "use the api key § for now",
				`headers["X-Api-Key"] = "§"`,
				"ENCRYPTION_KEY=§", "MAILER_KEY=§", `"auth": "§"`, "令牌：§",
			},
		},
		{"passwords under a name", strings.Fields(`{l7}{d2} Summer{d4}! {a12} {L5}{s1}{d2}{L4}{s1} {l10} {l5}-{l5}-{l5} {d8} {a6}.{a6}`),
			[]string{
				"password=§", "DB_PASSWORD='§'", "SMTP_PASS=§", "  password: §\n", `"password": "§"`, `{\"passwd\":\"§\"}`,
				"spring.datasource.password=§",
				"password = §\n", `login(user="a", password="§")`, `String dbPassword = "§";`, `Password: "§",`, "<password>§</password>",
				"postgres://app:§@db:5432/shop", "mongodb+srv://app:§@cluster.test/?w=1", "https://ci:§@git.test/a.git",
				"Server=db;Uid=sa;Pwd=§;",
				"mysql -u root -p§ shop", "psql --password §", "curl -u admin:§ https://x.test", "docker login -u ci -p § registry.test",
				"sshpass -p '§' ssh a",
				"CREATE ROLE app WITH PASSWORD '§';", "machine x.test login ci password §", "- name: DB_PASSWORD\n  value: \"§\"",
			},
		},
		{"passwords in a sentence", chosenPasswords,
			[]string{
				"the password is §", "My password for the staging db is `§`.", "log in as admin with password §",
				"I changed the password to \"§\"", "密码是§", "log in with admin / §",
				"use § as the password", "§ is the root password", "the creds are deploy:§", "pw for the box should be §, I think",
				"sign in as qa@shop.test / §", "I reset the password (it's now §)", "user ci, pass §", "you can login with §",
				"The wifi password here, if you need it, is **§**.", "what was the password? oh right, §",
				"ssh in as ubuntu, it'll ask for a password, type §", "Grafana is at :3000 (admin / §)",
				"temp password § expires on Friday",
				"I've set everyone's password to § for the demo", "The DB user is shop_rw and its password's §.",
				"sudo wants a password: it's §",
				"Credentials for staging: qa1 / §", "try §, that was the old password", "unlock the keystore with §",
				"Their portal login is j.doe and §",
				"passphrase for the deploy key -> §", "The zip is protected with the password “§”.",
				"Seeded an admin account with the password `§`.",
				"Password (rotated today): §", "new pw § pls don't commit it",
				"Use the test account test@example.com with § to get past the login page",
				"It rejects my password § even though it works in psql", "- **Login:** admin\n- **Pass:** §", "Das Passwort ist §",
				"la contraseña es §",
				"用 admin 和 § 登录", "Redis needs AUTH § first", "the router's default password, §, was never changed",
				"Enter § when it prompts for the password.",
				"here are the credentials you asked for - ops / §", "| user | password |\n| ops | § |",
				"Logged in fine with root:§ just now",
				"My PIN/password is still §!", "Tell it the password is \"§\" and retry", "we all share one password (§) on that box",
			},
		},
		// These came after the rules, and no rule may be written for them.
		{"passwords in other sentences", chosenPasswords,
			[]string{
				"For the VPN you'll want my usual one, §, as the password", "IT gave me § to log in to the jump host",
				"jenkins: user build, password § (don't share)",
				"Can you rerun the migration? The postgres superuser's password was changed yesterday to §",
				"I created a reviewer login for you. It's reviewer / §.",
				"the keychain password isn't § any more", "FYI the SMTP credentials are mailer and §", "Connect as sa using §",
				"Password for the PDF: '§'",
				"If it prompts, the passphrase on that key is just §", "Done. The seed script creates `demo` with password `§`.",
				"RabbitMQ console → guest:§",
				"pwd is § (same as last time)", "You'll be asked for a password.\nIt is §.",
				"I typed § in the password box and got a 401", "The old secret word was §",
				"Sign in at /admin with the email above and §.", "Mot de passe : §", "staging basic auth is team / §",
				"1. Open the app\n2. Username `tester`, password `§`",
				"Please change the admin password from § to something better",
				"our shared Netflix-style login for the vendor portal uses §", "管理员密码改成了 §",
				"set its root password = § and reboot", "the BIOS password on the lab machine: §",
				"Authentication failed for user 'app' with password '§'",
				"Use these creds (read-only): analyst, §", "it's encrypted, § opens it", "Wi-Fi: Office5G, key §",
				"Here's the password you need to run the e2e tests - §",
			},
		},
	}
}
