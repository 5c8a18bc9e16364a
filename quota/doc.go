// Package quota tells whether machines fit a cloud's quota. It knows the quotas
// of AWS, Azure, GCP and OpenStack. Elsewhere it checks vCPUs, memory and disk
// against limits that you supply.
//
// [Machines] reads Machine API and Cluster API objects into one form,
// [MachineInfo]. [Demand] adds up what they ask of each quota, [Check] compares
// that with the cloud's limits and usage, and [Headroom] says how many more
// machines would fit. A [Budget] holds back the growth of a plan that would not.
//
// The package does no I/O: the clouds' packages under client
// look up the limits and instance types. What cannot be counted or compared is
// [Unknown], never a pass. Quota is not capacity: a cloud can still run out of a
// type in a zone.
//
// Outcomes, reasons and JSON keys stay the same between releases. The wording of
// messages and the layout of tables may change.
package quota
