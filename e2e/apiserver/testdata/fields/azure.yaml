- type: Standard_D8as_v5
- osImage: {publisher: redhat, offer: rh-ocp-worker, sku: rh-ocp-worker, version: 4.18.1}
- osImage: {publisher: redhat, offer: rh-ocp-worker, sku: rh-ocp-worker, version: 4.18.1, plan: NoPurchasePlan}
- osImage: {publisher: redhat, offer: rh-ocp-worker}
- osDisk: {diskSizeGB: 256}
- osDisk: {diskSizeGB: 4095}
- osDisk: {diskSizeGB: 32768}
- osDisk: {diskType: StandardSSD_LRS}
- osDisk: {diskEncryptionSet: {resourceGroup: keys, name: os}}
- osDisk: {securityProfile: {securityEncryptionType: VMGuestStateOnly}}
- osDisk: {securityProfile: {securityEncryptionType: DiskWithVMGuestState}}
- osDisk: {securityProfile: {diskEncryptionSet: {resourceGroup: keys, name: guest}}}
- dataDisks: [{nameSuffix: logs, diskSizeGB: 32}]
- dataDisks: [{nameSuffix: logs, diskSizeGB: 3}]
- dataDisks: [{nameSuffix: logs_, diskSizeGB: 32}]
- dataDisks: [{nameSuffix: a-suffix-that-fits-with-a-short-name-only-00047, diskSizeGB: 32}]
- dataDisks: [{nameSuffix: a-suffix-that-the-set-takes-and-none-of-its-machines-000000062, diskSizeGB: 32}]
- dataDisks: [{nameSuffix: logs, diskSizeGB: 32, lun: 64}]
- dataDisks: [{nameSuffix: a, diskSizeGB: 32, lun: 1}, {nameSuffix: b, diskSizeGB: 32, lun: 1}]
- dataDisks: [{nameSuffix: logs, diskSizeGB: 32, lun: 4, cachingType: ReadOnly}]
- dataDisks: [{nameSuffix: logs, diskSizeGB: 64, managedDisk: {storageAccountType: UltraSSD_LRS}}]
- {ultraSSDCapability: Enabled, dataDisks: [{nameSuffix: logs, diskSizeGB: 64, managedDisk: {storageAccountType: UltraSSD_LRS}}]}
- dataDisks: [{nameSuffix: logs, diskSizeGB: 64, cachingType: ReadWrite, managedDisk: {storageAccountType: UltraSSD_LRS}}]
- ultraSSDCapability: Disabled
- encryptionAtHost: true
- settings: {securityType: TrustedLaunch}
- settings: {securityType: TrustedLaunch, trustedLaunch: {uefiSettings: {secureBoot: Enabled, virtualizedTrustedPlatformModule: Enabled}}}
- settings: {trustedLaunch: {uefiSettings: {secureBoot: Disabled}}}
- settings: {confidentialVM: {uefiSettings: {secureBoot: Disabled}}}
- type: Standard_DC8as_v5
  osDisk: {securityProfile: {securityEncryptionType: VMGuestStateOnly}}
  settings: {securityType: ConfidentialVM, confidentialVM: {uefiSettings: {}}}
- type: Standard_DC8as_v5
  osDisk: {securityProfile: {securityEncryptionType: VMGuestStateOnly}}
  settings: {securityType: ConfidentialVM, confidentialVM: {uefiSettings: {virtualizedTrustedPlatformModule: Enabled}}}
- type: Standard_DC8as_v5
  osDisk: {securityProfile: {securityEncryptionType: DiskWithVMGuestState}}
  settings: {securityType: ConfidentialVM, confidentialVM: {uefiSettings: {secureBoot: Enabled, virtualizedTrustedPlatformModule: Enabled}}}
- vmNetworkingType: Basic
- vmNetworkingType: Accelerated
- subnets: [own]
- {securityGroup: own, applicationSecurityGroups: [web]}
- identity: {type: None}
- identity: {type: UserAssigned, userAssignedIdentities: [{subscription: 7f3c1d52-9b0e-4a6f-8c21-5d4e3b2a1f09, resourceGroup: ids, name: own}]}
- bootDiagnostics: {type: Disabled}
- bootDiagnostics: {type: Managed}
- bootDiagnostics: {type: UserManaged, resourceGroup: logs, storageAccountName: logs}
- bootDiagnostics: {type: UserManaged, resourceGroup: logs, storageAccountName: "example.com/x?"}
- spotVMOptions: {}
- spotVMOptions: {maxPrice: "0.25"}
- userTags: {team: web}
