// Package clienttest runs memvault inside the real agent clients, against a
// scripted model. Its tests need the build tag "clients": see README.md.
package clienttest
