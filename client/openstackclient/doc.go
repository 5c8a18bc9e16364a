// Package openstackclient reads from OpenStack the facts that the other
// packages take, and manages server groups. It finds no credentials: log in
// with gophercloud and pass the result to [New].
//
// Every list is read to its end. That includes server groups, of which
// gophercloud's own pager returns only the first page.
//
// Errors wrap gophercloud's. Those that a caller may want to tell apart also match
// [ErrOverQuota], [ErrForbidden], [ErrNotFound] or [ErrNoService].
package openstackclient
