// Package machineset turns a pool of machines into the Machine API objects that
// run it. It knows no cloud: a [Provider] from a cloud's package, such as aws,
// or one of your own, says where machines can go and what they are.
//
// [Build] gives a compute pool one MachineSet per failure domain, named and
// labelled as the OpenShift installer does it. [BuildControlPlane] gives the
// control plane's Machines and, where the cloud has one, their ControlPlaneMachineSet.
// Both report every bad field at once, as [FieldErrors].
//
// The functions here are pure. They never change their inputs, their results
// share no memory with those inputs, and the same input gives the same bytes.
// Object names, labels and defaults stay the same between releases.
//
// The package also owns the words that its siblings share: [Architecture],
// [InstanceType], [Image] and [Result].
package machineset
