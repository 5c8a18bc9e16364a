package names

import "regexp"

// The instance types whose accelerators are not NVIDIA's: EC2's G4ad and DL1, Azure's
// NVv4 and the sizes that name an AMD card, and IBM Cloud's profiles that name theirs.
var (
	amdGPU   = regexp.MustCompile(`(?i)^g4ad\.|^standard_nv\d+ah?s_v4$|_(mi\d+[a-z]?|v620|v710)_|x\d+mi\d+x$`)
	gaudiGPU = regexp.MustCompile(`^dl1\.|gaudi\d$`)
)

// GPUResource returns the resource by which pods ask for an instance type's GPUs.
// It is the value of the annotation CapacityGPUType.
func GPUResource(instanceType string) string {
	switch {
	case amdGPU.MatchString(instanceType):
		return "amd.com/gpu"
	case gaudiGPU.MatchString(instanceType):
		return "habana.ai/gaudi"
	default:
		return "nvidia.com/gpu"
	}
}
