package cloud_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/cloud"
)

const (
	capa = "AWSMachineTemplate"
	capz = "AzureMachineTemplate"
	capo = "OpenStackMachineTemplate"
	mapa = "AWSMachineProviderConfig"
	mapz = "AzureMachineProviderSpec"
	mapo = "OpenstackProviderSpec"
)

func parse(t *testing.T, fields string) map[string]any {
	t.Helper()
	var spec map[string]any
	require.NoError(t, yaml.Unmarshal([]byte("{"+fields+"}"), &spec))
	return spec
}

func TestSpellingsOfOneSpec(t *testing.T) {
	for name, c := range map[string]struct{ kind, a, b string }{
		"zero values say nothing": {"Other", `a: 1`, `a: 1, b: "", c: false, d: 0, e: [], f: {g: {h: null}}`},
		"a provider's new fields": {capa, `instanceType: m5`, `instanceType: m5, added: {on: false}, more: ""`},
		"AWS CRD defaults": {capa, `ignition: {}`, `hostAffinity: default, ignition: {storageType: ClusterObjectStore},
  instanceMetadataOptions: {httpEndpoint: enabled, httpPutResponseHopLimit: 1, httpTokens: optional}`},
		"order of security groups": {capa, `additionalSecurityGroups: [{id: a}, {filters: [{name: k, values: [p, q]}]}]`,
			`additionalSecurityGroups: [{filters: [{name: k, values: [q, p]}]}, {id: a}]`},
		"Azure CRD defaults": {capz, ``, `identity: None, osDisk: {osType: Linux, cachingType: None}, networkInterfaces: [{privateIPConfigs: 1}]`},
		"Azure interface moved by the webhook": {capz, `subnetName: s, acceleratedNetworking: false`,
			`networkInterfaces: [{subnetName: s, acceleratedNetworking: false, privateIPConfigs: 1}]`},
		"Azure disks filled by the webhook": {capz, `dataDisks: [{managedDisk: {storageAccountType: UltraSSD_LRS}}, {lun: 0}]`,
			`dataDisks: [{lun: 1, cachingType: None, managedDisk: {storageAccountType: UltraSSD_LRS}}, {lun: 0, cachingType: ReadWrite}]`},
		"OpenStack CRD defaults": {capo, `identityRef: {name: s}, rootVolume: {availabilityZone: {name: z}}`,
			`identityRef: {name: s, type: Secret}, rootVolume: {availabilityZone: {from: Name, name: z}}`},
		"old apiVersion and dead metadata": {mapa, `apiVersion: machine.openshift.io/v1beta1`,
			`apiVersion: awsproviderconfig.openshift.io/v1beta1, metadata: {creationTimestamp: null}`},
		"order of tags":           {mapa, `tags: [{name: a}, {name: b}]`, `tags: [{name: b}, {name: a}]`},
		"a price as a number":     {mapa, `spotMarketOptions: {maxPrice: 0.03}`, `spotMarketOptions: {maxPrice: "0.03"}`},
		"secrets a webhook fills": {mapz, ``, `credentialsSecret: {name: azure-cloud-credentials, namespace: openshift-machine-api}`},
		"UUID for uuid":           {mapo, `networks: [{UUID: a}]`, `networks: [{uuid: a}]`},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := parse(t, c.a), parse(t, c.b)
			assert.Empty(t, cloud.OfKind(c.kind).Canonical.Diff(a, b))
			assert.Equal(t, cloud.OfKind(c.kind).Canonical.TemplateName("set", a), cloud.OfKind(c.kind).Canonical.TemplateName("set", b))
			assert.Equal(t, parse(t, c.b), b, "the input changed")
		})
	}
}

func TestDifferentSpecs(t *testing.T) {
	for name, c := range map[string]struct{ kind, a, b, paths string }{
		"paths are sorted":         {"Other", `z: 1, a: {b: [{c: 1}]}`, `z: 2, a: {b: [{c: 2}]}, m: {k: v}`, "a.b[0].c m.k z"},
		"an empty item counts":     {"Other", `a: [{}]`, `a: []`, "a"},
		"another type":             {"Other", `a: {b: 1}`, `a: [1]`, "a"},
		"empty spot options":       {capa, `spotMarketOptions: {}`, ``, "spotMarketOptions"},
		"an empty SSH key name":    {capa, `sshKeyName: ""`, ``, "sshKeyName"},
		"no public IP":             {mapa, `publicIp: false`, ``, "publicIp"},
		"a tag without a value":    {capa, `additionalTags: {a.b/c: ""}`, ``, "additionalTags[a.b/c]"},
		"another security group":   {mapa, `securityGroups: [{id: a}]`, `securityGroups: [{id: b}]`, "securityGroups"},
		"networking turned off":    {capz, `networkInterfaces: [{acceleratedNetworking: false}]`, ``, "networkInterfaces[0].acceleratedNetworking"},
		"two chosen SSH keys":      {capz, `sshPublicKey: a`, `sshPublicKey: b`, "sshPublicKey"},
		"order of interfaces":      {capo, `ports: [{nameSuffix: a}, {nameSuffix: b}]`, `ports: [{nameSuffix: b}, {nameSuffix: a}]`, "ports[0].nameSuffix ports[1].nameSuffix"},
		"port security turned off": {mapo, `networks: [{portSecurity: false}]`, `networks: [{}]`, "networks[0].portSecurity"},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := parse(t, c.a), parse(t, c.b)
			assert.Equal(t, strings.Fields(c.paths), cloud.OfKind(c.kind).Canonical.Diff(a, b))
			assert.Equal(t, strings.Fields(c.paths), cloud.OfKind(c.kind).Canonical.Diff(b, a))
			assert.NotEqual(t, cloud.OfKind(c.kind).Canonical.TemplateName("set", a), cloud.OfKind(c.kind).Canonical.TemplateName("set", b))
		})
	}
}

func TestNumbersOfAnyDecoderAreEqual(t *testing.T) {
	for _, size := range []any{120, int32(120), 120.0, json.Number("120"), json.Number("1.2e2")} {
		assert.Equal(t, map[string]any{"size": int64(120)}, canonical.General.Form(map[string]any{"size": size}), "%T", size)
	}
}

func TestFormIsACopy(t *testing.T) {
	spec := parse(t, `dataDisks: [{nameSuffix: a}]`)
	cloud.OfKind(capz).Canonical.Form(spec)["dataDisks"].([]any)[0].(map[string]any)["nameSuffix"] = "b"
	assert.Equal(t, parse(t, `dataDisks: [{nameSuffix: a}]`), spec)
}

// A failure here means that upgrading the library would replace users' machines.
func TestTemplateNamesArePinned(t *testing.T) {
	spec := parse(t, `instanceType: m6i.xlarge, ami: {id: ami-1}, rootVolume: {size: 120}, hostAffinity: default`)
	sum := sha256.Sum256([]byte(`{"ami":{"id":"ami-1",},"instanceType":"m6i.xlarge","rootVolume":{"size":120,},}`))
	assert.Equal(t, fmt.Sprintf("set-v1%x", sum[:5]), cloud.OfKind(capa).Canonical.TemplateName("set", spec))

	assert.Equal(t, "set-v1519f0a097d", cloud.OfKind(capz).Canonical.TemplateName("set", parse(t, `vmSize: D4, spotVMOptions: {}, dataDisks: [{diskSizeGB: 4}]`)))
	assert.Equal(t, "set-v1c02677456a", cloud.OfKind(capo).Canonical.TemplateName("set", parse(t, `flavor: größe, tags: [b, a], ports: [{trunk: false}]`)))
}

func TestLongNamesFitAndDiffer(t *testing.T) {
	long := strings.Repeat("x", 252)
	a, b := cloud.OfKind(capa).Canonical.TemplateName(long+"a", nil), cloud.OfKind(capa).Canonical.TemplateName(long+"b", nil)
	assert.Empty(t, validation.IsDNS1123Subdomain(a))
	assert.NotEqual(t, a, b)
}

func TestRename(t *testing.T) {
	before, after := parse(t, `ami: {id: a}`), parse(t, `ami: {id: b}`)
	for _, set := range []string{"pool-a", "pool-20240101", strings.Repeat("x", 253)} {
		assert.Equal(t, cloud.OfKind(capa).Canonical.TemplateName(set, after), cloud.OfKind(capa).Canonical.Rename(cloud.OfKind(capa).Canonical.TemplateName(set, before), after))
	}
	for _, foreign := range []string{"pool-a", "pool-a-0badcafe"} {
		assert.Equal(t, cloud.OfKind(capa).Canonical.TemplateName("pool-a", after), cloud.OfKind(capa).Canonical.Rename(foreign, after))
	}
}

func TestAGeneratedSSHKey(t *testing.T) {
	keyless, keyed := parse(t, `vmSize: D4`), parse(t, `vmSize: D4, sshPublicKey: abc`)
	t.Run("is no difference", func(t *testing.T) {
		assert.Empty(t, cloud.OfKind(capz).Canonical.Diff(keyless, keyed))
	})
	t.Run("is told from a chosen one by the name", func(t *testing.T) {
		assert.Equal(t, keyless, cloud.OfKind(capz).Canonical.AsWritten(cloud.OfKind(capz).Canonical.TemplateName("set", keyless), keyed))
		assert.Equal(t, keyed, cloud.OfKind(capz).Canonical.AsWritten(cloud.OfKind(capz).Canonical.TemplateName("set", keyed), keyed))
	})
}

func FuzzForm(f *testing.F) {
	f.Add(`{"dataDisks":[{"lun":{}},3,{}],"networks":[{"UUID":"a"}],"tags":[1.5,null],"spotVMOptions":{"maxPrice":1}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var spec map[string]any
		if json.Unmarshal([]byte(text), &spec) != nil {
			return
		}
		for _, kind := range []string{capa, capz, capo, mapa, mapz, mapo, ""} {
			form := cloud.OfKind(kind).Canonical.Form(spec)
			require.Equal(t, form, cloud.OfKind(kind).Canonical.Form(form), "the form of a form is itself")
		}
	})
}
