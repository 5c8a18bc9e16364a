---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: nodepools.example.poolwright.io
spec:
  group: example.poolwright.io
  names:
    kind: NodePool
    listKind: NodePoolList
    plural: nodepools
    singular: nodepool
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.replicas
      name: Replicas
      type: integer
    - jsonPath: .status.readyReplicas
      name: Ready
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Synced")].reason
      name: Synced
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A NodePool is a pool of machines, which takes its name.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec is made of the library's own types.
            properties:
              adopt:
                description: Adopt takes over the sets that have the names which this
                  pool would give them, such as the installer's.
                type: boolean
              architecture:
                description: Architecture is the machines' processor. The default
                  is amd64.
                enum:
                - amd64
                - arm64
                - ppc64le
                - s390x
                type: string
              autoscaling:
                description: Autoscaling leaves the number of machines to the cluster
                  autoscaler.
                properties:
                  max:
                    description: Max is the most machines.
                    format: int32
                    minimum: 0
                    type: integer
                  min:
                    description: Min is the fewest machines, and may be zero.
                    format: int32
                    minimum: 0
                    type: integer
                required:
                - max
                - min
                type: object
                x-kubernetes-validations:
                - message: min must not exceed max
                  rule: self.min <= self.max
              bootstrapConfigRef:
                description: |-
                  BootstrapConfigRef names the template from which a bootstrap provider makes each
                  machine's user data, in place of a Secret. It needs management ClusterAPI.
                properties:
                  apiGroup:
                    description: APIGroup has no version, as in bootstrap.cluster.x-k8s.io.
                    maxLength: 253
                    type: string
                  kind:
                    description: Kind is a template's, such as KubeadmConfigTemplate.
                    maxLength: 63
                    type: string
                  name:
                    maxLength: 253
                    type: string
                required:
                - apiGroup
                - kind
                - name
                type: object
              deletion:
                description: Deletion says which machines go first, and how long they
                  may take.
                properties:
                  nodeDeletionTimeoutSeconds:
                    description: NodeDeletionTimeoutSeconds limits the attempts to
                      delete the Node object. The default is 10.
                    format: int32
                    minimum: 0
                    type: integer
                  nodeDrainTimeoutSeconds:
                    description: NodeDrainTimeoutSeconds limits the time spent draining
                      a Node. The default is no limit.
                    format: int32
                    minimum: 0
                    type: integer
                  nodeVolumeDetachTimeoutSeconds:
                    description: NodeVolumeDetachTimeoutSeconds limits the wait for
                      a Node's volumes to detach. The default is no limit.
                    format: int32
                    minimum: 0
                    type: integer
                  order:
                    description: |-
                      Order says which machines a shrinking set deletes first, after those that
                      have failed or are marked for deletion. The default is Random.
                    enum:
                    - Random
                    - Newest
                    - Oldest
                    type: string
                type: object
              healthCheck:
                description: HealthCheck replaces machines whose Nodes stay unhealthy,
                  even when it is empty.
                properties:
                  maxUnhealthy:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      MaxUnhealthy stops replacements while more of the pool's machines than this
                      are unhealthy. It is a count or a percentage, and the default is 100%.
                    x-kubernetes-int-or-string: true
                  nodeStartupTimeout:
                    description: |-
                      NodeStartupTimeout is how long a machine may go without a Node. The default
                      is ten minutes, and zero sets no limit.
                    type: string
                  unhealthyConditions:
                    description: |-
                      UnhealthyConditions each make a machine unhealthy once its Node has had them
                      for their timeout. The default is Ready being False or Unknown for five minutes.
                    items:
                      description: |-
                        UnhealthyCondition represents a Node condition type and value with a timeout
                        specified as a duration.  When the named condition has been in the given
                        status for at least the timeout value, a node is considered unhealthy.
                      properties:
                        status:
                          minLength: 1
                          type: string
                        timeout:
                          description: |-
                            Expects an unsigned duration string of decimal numbers each with optional
                            fraction and a unit suffix, eg "300ms", "1.5h" or "2h45m".
                            Valid time units are "ns", "us" (or "µs"), "ms", "s", "m", "h".
                          pattern: ^([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$
                          type: string
                        type:
                          minLength: 1
                          type: string
                      type: object
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              holdReplacements:
                description: HoldReplacements pauses either kind of rollout. Scaling
                  goes on.
                type: boolean
              image:
                description: Image is what the machines boot. Leave it out for the
                  image of the cluster's release.
                properties:
                  architecture:
                    description: Architecture is what the image runs on. If it is
                      set, Build refuses a pool of another.
                    enum:
                    - amd64
                    - arm64
                    - ppc64le
                    - s390x
                    type: string
                  id:
                    description: ID is an AMI ID, an Azure resource ID or a GCP image
                      path.
                    type: string
                  marketplace:
                    description: Marketplace is an Azure Marketplace image.
                    properties:
                      offer:
                        type: string
                      publisher:
                        type: string
                      purchasePlan:
                        description: PurchasePlan says that the image is sold under
                          a plan, as the paid offers are.
                        type: boolean
                      sku:
                        type: string
                      version:
                        type: string
                    required:
                    - offer
                    - publisher
                    - sku
                    - version
                    type: object
                  name:
                    description: Name is a Glance image's name, or the Name tag of
                      an AMI that is still being copied.
                    type: string
                  url:
                    description: |-
                      URL is the disk file that someone must upload, on Azure and OpenStack. With
                      only a URL, machines boot the image under the name that the installer gives that upload.
                    type: string
                type: object
              kubernetesVersion:
                description: |-
                  KubernetesVersion, such as v1.34.2, is the version of the machines' kubelet.
                  It needs management ClusterAPI.
                maxLength: 256
                type: string
              machineLabels:
                additionalProperties:
                  type: string
                description: MachineLabels go on the Machines. They cannot replace
                  a label that Build sets.
                type: object
              management:
                description: |-
                  Management is the API that runs the machines. The default is MachineAPI,
                  whatever the cluster's feature gates, so that a running pool never flips.
                enum:
                - MachineAPI
                - ClusterAPI
                type: string
              name:
                description: |-
                  Name is part of each set's name, and identifies the pool in its cluster.
                  Build requires it; it is optional here so that an operator can fill it in
                  from its resource's name.
                maxLength: 63
                type: string
              nodeLabels:
                additionalProperties:
                  type: string
                description: NodeLabels go on the Nodes.
                type: object
              operatingSystem:
                description: |-
                  OperatingSystem Windows gives the machines the labels, user data and short
                  names that the Windows Machine Config Operator needs. They need an image of
                  your own. The default is Linux.
                enum:
                - Linux
                - Windows
                type: string
              osStream:
                description: |-
                  OSStream, such as rhel-10, labels the sets and machines with the operating
                  system that they boot. Leave it empty before OpenShift 5.0.
                maxLength: 63
                type: string
              platform:
                description: Platform may name only the cluster's own cloud.
                maxProperties: 1
                properties:
                  aws:
                    description: |-
                      Pool is the AWS half of a pool's spec, with install-config's field names. The
                      zero value is the installer's default pool. It can be embedded in a custom resource.
                    properties:
                      additionalSecurityGroupIDs:
                        description: |-
                          AdditionalSecurityGroupIDs are joined as well as the cluster's groups. They
                          need a cluster whose subnets are listed.
                        items:
                          type: string
                        maxItems: 10
                        type: array
                        x-kubernetes-list-type: set
                      amiID:
                        description: AMIID is the pool's own image. It wins over the
                          Provider's.
                        type: string
                      capacityReservation:
                        description: CapacityReservation launches machines into reserved
                          capacity.
                        properties:
                          capacityBlock:
                            description: CapacityBlock says that the reservation is
                              a Capacity Block for ML.
                            type: boolean
                          id:
                            description: ID starts with cr-.
                            type: string
                        required:
                        - id
                        type: object
                      cpuOptions:
                        description: CPUOptions turns confidential computing on or
                          off.
                        minProperties: 1
                        properties:
                          confidentialCompute:
                            description: |-
                              confidentialCompute specifies whether confidential computing should be enabled for the instance,
                              and, if so, which confidential computing technology to use.
                              Valid values are: Disabled, AMDEncryptedVirtualizationNestedPaging and omitted.
                              When set to Disabled, confidential computing will be disabled for the instance.
                              When set to AMDEncryptedVirtualizationNestedPaging, AMD SEV-SNP will be used as the confidential computing technology for the instance.
                              In this case, ensure the following conditions are met:
                              1) The selected instance type supports AMD SEV-SNP.
                              2) The selected AWS region supports AMD SEV-SNP.
                              3) The selected AMI supports AMD SEV-SNP.
                              More details can be checked at https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/sev-snp.html
                              When omitted, this means no opinion and the AWS platform is left to choose a reasonable default,
                              which is subject to change without notice. The current default is Disabled.
                            enum:
                            - Disabled
                            - AMDEncryptedVirtualizationNestedPaging
                            type: string
                        type: object
                      dataVolumes:
                        description: DataVolumes are further EBS volumes, created
                          and deleted with each machine.
                        items:
                          description: |-
                            DataVolume is an EBS volume that a machine does not boot from. Its fields mean
                            what they do in a [RootVolume].
                          properties:
                            deviceName:
                              description: DeviceName is where the volume is attached,
                                such as /dev/sdb.
                              type: string
                            encrypted:
                              description: Encrypted defaults to true.
                              type: boolean
                            iops:
                              format: int32
                              type: integer
                            kmsKeyARN:
                              type: string
                            kmsKeyID:
                              type: string
                            size:
                              format: int32
                              type: integer
                            throughput:
                              format: int32
                              type: integer
                            type:
                              description: Type defaults to gp3, and to gp2 in an
                                edge pool.
                              enum:
                              - gp2
                              - gp3
                              - io1
                              - io2
                              - sc1
                              - st1
                              - standard
                              type: string
                          required:
                          - deviceName
                          - size
                          type: object
                        maxItems: 27
                        type: array
                        x-kubernetes-list-type: atomic
                      edge:
                        description: |-
                          Edge makes this a pool for Local and Wavelength Zones, whose Nodes are
                          labelled and tainted as edge nodes. In install-config it is the pool named edge.
                        type: boolean
                      hostPlacement:
                        description: HostPlacement puts machines on dedicated hosts.
                        properties:
                          affinity:
                            description: Affinity is DedicatedHost, or AnyAvailable,
                              which ties machines to no host.
                            enum:
                            - DedicatedHost
                            - AnyAvailable
                            type: string
                          dedicatedHost:
                            description: DedicatedHosts has at most one host per zone.
                              Machines in other zones run on shared hardware.
                            items:
                              description: DedicatedHost names a host.
                              properties:
                                id:
                                  type: string
                                zone:
                                  description: Zone is where the host is. It is needed
                                    unless the cluster's facts say.
                                  type: string
                              required:
                              - id
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - affinity
                        type: object
                      iamProfile:
                        description: IAMProfile is an existing instance profile, in
                          place of the cluster's.
                        type: string
                      iamRole:
                        description: |-
                          IAMRole is the role that the installer puts in the cluster's instance
                          profile. It changes no MachineSet, and excludes IAMProfile.
                        type: string
                      keyName:
                        description: KeyName is an existing EC2 key pair. The default
                          is none.
                        maxLength: 255
                        type: string
                      metadataService:
                        description: MetadataService says whether the instance metadata
                          service demands a token (IMDSv2).
                        properties:
                          authentication:
                            description: |-
                              authentication determines whether or not the host requires the use of authentication when interacting with the metadata service.
                              When using authentication, this enforces v2 interaction method (IMDSv2) with the metadata service.
                              When omitted, this means the user has no opinion and the value is left to the platform to choose a good
                              default, which is subject to change over time. The current default is optional.
                              At this point this field represents `HttpTokens` parameter from `InstanceMetadataOptionsRequest` structure in AWS EC2 API
                              https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_InstanceMetadataOptionsRequest.html
                            enum:
                            - Required
                            - Optional
                            type: string
                        type: object
                      placementGroup:
                        description: PlacementGroup launches machines into an existing
                          placement group.
                        properties:
                          name:
                            type: string
                          partition:
                            description: Partition is 1 to 7, for a group with the
                              partition strategy. The default leaves it to EC2.
                            format: int32
                            type: integer
                        required:
                        - name
                        type: object
                      rootVolume:
                        description: RootVolume is always encrypted.
                        properties:
                          iops:
                            description: IOPS is for gp3, which has at least 3000,
                              and for io1 and io2, which need it.
                            format: int32
                            type: integer
                          kmsKeyARN:
                            description: KMSKeyARN defaults to the account's EBS key.
                            type: string
                          kmsKeyID:
                            description: KMSKeyID names the key by its ID or alias
                              instead.
                            type: string
                          size:
                            description: SizeGiB defaults to 120.
                            format: int32
                            type: integer
                          throughput:
                            description: 'ThroughputMiB is for gp3: 125 to 2000 MiB/s,
                              and at most a quarter of IOPS.'
                            format: int32
                            type: integer
                          type:
                            description: Type defaults to gp3, and to gp2 in an edge
                              pool. EC2 cannot boot from sc1 or st1.
                            enum:
                            - gp2
                            - gp3
                            - io1
                            - io2
                            - sc1
                            - st1
                            - standard
                            type: string
                        type: object
                      securityGroups:
                        description: SecurityGroups, each by ID or by filters, take
                          the place of the cluster's.
                        items:
                          description: |-
                            AWSResourceReference is a reference to a specific AWS resource by ID, ARN, or filters.
                            Only one of ID, ARN or Filters may be specified. Specifying more than one will result in
                            a validation error.
                          properties:
                            arn:
                              description: arn of resource
                              type: string
                            filters:
                              description: filters is a set of filters used to identify
                                a resource
                              items:
                                description: Filter is a filter used to identify an
                                  AWS resource
                                properties:
                                  name:
                                    description: name of the filter. Filter names
                                      are case-sensitive.
                                    type: string
                                  values:
                                    description: values includes one or more filter
                                      values. Filter values are case-sensitive.
                                    items:
                                      type: string
                                    type: array
                                type: object
                              type: array
                            id:
                              description: id of resource
                              type: string
                          type: object
                        maxItems: 16
                        type: array
                        x-kubernetes-list-type: atomic
                      spotMarketOptions:
                        description: SpotMarketOptions asks for spot instances, even
                          when it is empty.
                        properties:
                          maxPrice:
                            description: |-
                              The maximum price the user is willing to pay for their instances
                              Default: On-Demand price
                            type: string
                        type: object
                      subnets:
                        description: Subnets, one per zone, take the place of the
                          cluster's.
                        items:
                          description: PoolSubnet is where a pool's machines go in
                            one zone.
                          properties:
                            filters:
                              items:
                                description: Filter is a filter used to identify an
                                  AWS resource
                                properties:
                                  name:
                                    description: name of the filter. Filter names
                                      are case-sensitive.
                                    type: string
                                  values:
                                    description: values includes one or more filter
                                      values. Filter values are case-sensitive.
                                    items:
                                      type: string
                                    type: array
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            id:
                              description: ID names the subnet. Without one, Filters
                                find it.
                              type: string
                            public:
                              description: Public gives machines public addresses.
                              type: boolean
                            zone:
                              type: string
                          required:
                          - zone
                          type: object
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: atomic
                      type:
                        description: |-
                          InstanceType defaults to the first of the installer's choices that all the
                          pool's zones offer: m6i.xlarge as a rule, and m6g.xlarge on arm64.
                        type: string
                      userTags:
                        additionalProperties:
                          type: string
                        description: UserTags are added to the cluster's, and win
                          over them.
                        type: object
                      zones:
                        description: |-
                          Zones get machines in this order. The default is every zone that has a
                          subnet and offers the instance type, sorted.
                        items:
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  azure:
                    description: |-
                      Pool is the Azure half of a pool's spec, with install-config's field names. The
                      zero value is the installer's default pool. It can be embedded in a custom resource.
                    properties:
                      applicationSecurityGroups:
                        description: ApplicationSecurityGroups go on the network interface,
                          in place of the cluster's.
                        items:
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: set
                      bootDiagnostics:
                        description: BootDiagnostics defaults to Disabled, and to
                          Managed for a control plane.
                        properties:
                          resourceGroup:
                            description: ResourceGroup holds the storage account,
                              for UserManaged.
                            type: string
                          storageAccountName:
                            description: StorageAccountName is the storage account,
                              for UserManaged.
                            type: string
                          type:
                            description: DiagnosticsType says who provides the storage
                              for boot diagnostics.
                            enum:
                            - Disabled
                            - Managed
                            - UserManaged
                            type: string
                        required:
                        - type
                        type: object
                      dataDisks:
                        description: DataDisks are created and deleted with each machine.
                        items:
                          description: DataDisk is an extra managed disk.
                          properties:
                            cachingType:
                              description: CachingTypeOption defines the different
                                values for a CachingType.
                              enum:
                              - None
                              - ReadOnly
                              - ReadWrite
                              type: string
                            diskSizeGB:
                              format: int32
                              type: integer
                            lun:
                              description: LUN is 0 to 63, and defaults to the lowest
                                that is free.
                              format: int32
                              type: integer
                            managedDisk:
                              description: ManagedDisk is a data disk's storage.
                              properties:
                                diskEncryptionSet:
                                  description: DiskEncryptionSet holds the customer's
                                    key.
                                  properties:
                                    id:
                                      description: |-
                                        id is the disk encryption set ID
                                        Empty value means no opinion and the platform chooses a default, which is subject to change over time.
                                        Currently the default is: "Default".
                                      type: string
                                  type: object
                                securityProfile:
                                  description: |-
                                    SecurityProfile is install-config's other place for the encryption set.
                                    Machine API has no encryption type for a data disk.
                                  properties:
                                    diskEncryptionSet:
                                      description: |-
                                        diskEncryptionSet specifies the customer managed disk encryption set resource id for the
                                        managed disk that is used for Customer Managed Key encrypted ConfidentialVM OS Disk and
                                        VMGuest blob.
                                      properties:
                                        id:
                                          description: |-
                                            id is the disk encryption set ID
                                            Empty value means no opinion and the platform chooses a default, which is subject to change over time.
                                            Currently the default is: "Default".
                                          type: string
                                      type: object
                                    securityEncryptionType:
                                      description: |-
                                        securityEncryptionType specifies the encryption type of the managed disk.
                                        It is set to DiskWithVMGuestState to encrypt the managed disk along with the VMGuestState
                                        blob, and to VMGuestStateOnly to encrypt the VMGuestState blob only.
                                        When set to VMGuestStateOnly, the vTPM should be enabled.
                                        When set to DiskWithVMGuestState, both SecureBoot and vTPM should be enabled.
                                        If the above conditions are not fulfilled, the VM will not be created and the respective error
                                        will be returned.
                                        It can be set only for Confidential VMs. Confidential VMs are defined by their
                                        SecurityProfile.SecurityType being set to ConfidentialVM, the SecurityEncryptionType of their
                                        OS disk being set to one of the allowed values and by enabling the respective
                                        SecurityProfile.UEFISettings of the VM (i.e. vTPM and SecureBoot), depending on the selected
                                        SecurityEncryptionType.
                                        For further details on Azure Confidential VMs, please refer to the respective documentation:
                                        https://learn.microsoft.com/azure/confidential-computing/confidential-vm-overview
                                      enum:
                                      - VMGuestStateOnly
                                      - DiskWithVMGuestState
                                      type: string
                                  type: object
                                storageAccountType:
                                  description: StorageAccountType, such as UltraSSD_LRS,
                                    is left to Azure if it is empty.
                                  type: string
                              type: object
                            nameSuffix:
                              description: |-
                                NameSuffix ends the disk's name, after the machine's and an underscore.
                                Together they have at most 80 characters.
                              type: string
                          required:
                          - diskSizeGB
                          - nameSuffix
                          type: object
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: atomic
                      encryptionAtHost:
                        description: EncryptionAtHost encrypts temporary disks and
                          caches too.
                        type: boolean
                      identity:
                        description: Identity defaults to the cluster's.
                        properties:
                          type:
                            description: IdentityType says whether machines have a
                              managed identity.
                            enum:
                            - None
                            - UserAssigned
                            type: string
                          userAssignedIdentities:
                            description: |-
                              UserAssignedIdentities holds at most one, since Machine API takes no more.
                              With none, the cluster's is used.
                            items:
                              description: UserAssignedIdentity names an existing
                                managed identity.
                              properties:
                                name:
                                  type: string
                                resourceGroup:
                                  type: string
                                subscription:
                                  type: string
                              required:
                              - name
                              - resourceGroup
                              - subscription
                              type: object
                            maxItems: 1
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - type
                        type: object
                      osDisk:
                        description: OSDisk is the boot disk.
                        properties:
                          diskEncryptionSet:
                            description: DiskEncryptionSet holds the customer's key.
                            properties:
                              name:
                                type: string
                              resourceGroup:
                                type: string
                              subscriptionId:
                                description: SubscriptionID defaults to the cluster's.
                                type: string
                            required:
                            - name
                            - resourceGroup
                            type: object
                          diskSizeGB:
                            description: DiskSizeGB defaults to 128, and to 1024 for
                              a control plane outside Azure Stack Hub.
                            format: int32
                            type: integer
                          diskType:
                            description: DiskType defaults to Premium_LRS. A control
                              plane cannot use Standard_LRS.
                            enum:
                            - Premium_LRS
                            - StandardSSD_LRS
                            - Standard_LRS
                            type: string
                          securityProfile:
                            description: SecurityProfile is for a ConfidentialVM.
                            properties:
                              diskEncryptionSet:
                                description: DiskEncryptionSet holds the customer's
                                  key.
                                properties:
                                  name:
                                    type: string
                                  resourceGroup:
                                    type: string
                                  subscriptionId:
                                    description: SubscriptionID defaults to the cluster's.
                                    type: string
                                required:
                                - name
                                - resourceGroup
                                type: object
                              securityEncryptionType:
                                description: |-
                                  SecurityEncryptionTypes represents the Encryption Type when the Azure Virtual Machine is a
                                  Confidential VM.
                                enum:
                                - VMGuestStateOnly
                                - DiskWithVMGuestState
                                type: string
                            required:
                            - securityEncryptionType
                            type: object
                        type: object
                      osImage:
                        description: OSImage is the pool's own marketplace image.
                          It wins over the Provider's.
                        properties:
                          offer:
                            type: string
                          plan:
                            description: Plan defaults to WithPurchasePlan.
                            enum:
                            - WithPurchasePlan
                            - NoPurchasePlan
                            type: string
                          publisher:
                            type: string
                          sku:
                            type: string
                          version:
                            type: string
                        required:
                        - offer
                        - publisher
                        - sku
                        - version
                        type: object
                      securityGroup:
                        description: SecurityGroup goes on the network interface,
                          in place of the cluster's.
                        type: string
                      settings:
                        description: Settings makes the machines TrustedLaunch or
                          ConfidentialVM.
                        properties:
                          confidentialVM:
                            description: |-
                              confidentialVM specifies the security configuration of the virtual machine.
                              For more information regarding Confidential VMs, please refer to:
                              https://learn.microsoft.com/azure/confidential-computing/confidential-vm-overview
                            properties:
                              uefiSettings:
                                description: uefiSettings specifies the security settings
                                  like secure boot and vTPM used while creating the
                                  virtual machine.
                                properties:
                                  secureBoot:
                                    description: |-
                                      secureBoot specifies whether secure boot should be enabled on the virtual machine.
                                      Secure Boot verifies the digital signature of all boot components and halts the boot process if
                                      signature verification fails.
                                      If omitted, the platform chooses a default, which is subject to change over time, currently that default is disabled.
                                    enum:
                                    - Enabled
                                    - Disabled
                                    type: string
                                  virtualizedTrustedPlatformModule:
                                    description: |-
                                      virtualizedTrustedPlatformModule specifies whether vTPM should be enabled on the virtual machine.
                                      When enabled the virtualized trusted platform module measurements are used to create a known good boot integrity policy baseline.
                                      The integrity policy baseline is used for comparison with measurements from subsequent VM boots to determine if anything has changed.
                                      This is required to be enabled if SecurityEncryptionType is defined.
                                      If omitted, the platform chooses a default, which is subject to change over time, currently that default is disabled.
                                    enum:
                                    - Enabled
                                    - Disabled
                                    type: string
                                type: object
                            required:
                            - uefiSettings
                            type: object
                          securityType:
                            description: |-
                              securityType specifies the SecurityType of the virtual machine. It has to be set to any specified value to
                              enable UEFISettings. The default behavior is: UEFISettings will not be enabled unless this property is set.
                            enum:
                            - ConfidentialVM
                            - TrustedLaunch
                            type: string
                          trustedLaunch:
                            description: |-
                              trustedLaunch specifies the security configuration of the virtual machine.
                              For more information regarding TrustedLaunch for VMs, please refer to:
                              https://learn.microsoft.com/azure/virtual-machines/trusted-launch
                            properties:
                              uefiSettings:
                                description: uefiSettings specifies the security settings
                                  like secure boot and vTPM used while creating the
                                  virtual machine.
                                properties:
                                  secureBoot:
                                    description: |-
                                      secureBoot specifies whether secure boot should be enabled on the virtual machine.
                                      Secure Boot verifies the digital signature of all boot components and halts the boot process if
                                      signature verification fails.
                                      If omitted, the platform chooses a default, which is subject to change over time, currently that default is disabled.
                                    enum:
                                    - Enabled
                                    - Disabled
                                    type: string
                                  virtualizedTrustedPlatformModule:
                                    description: |-
                                      virtualizedTrustedPlatformModule specifies whether vTPM should be enabled on the virtual machine.
                                      When enabled the virtualized trusted platform module measurements are used to create a known good boot integrity policy baseline.
                                      The integrity policy baseline is used for comparison with measurements from subsequent VM boots to determine if anything has changed.
                                      This is required to be enabled if SecurityEncryptionType is defined.
                                      If omitted, the platform chooses a default, which is subject to change over time, currently that default is disabled.
                                    enum:
                                    - Enabled
                                    - Disabled
                                    type: string
                                type: object
                            required:
                            - uefiSettings
                            type: object
                        required:
                        - securityType
                        type: object
                      spotVMOptions:
                        description: SpotVMOptions asks for spot machines, even when
                          it is empty.
                        properties:
                          maxPrice:
                            anyOf:
                            - type: integer
                            - type: string
                            description: maxPrice defines the maximum price the user
                              is willing to pay for Spot VM instances
                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                            x-kubernetes-int-or-string: true
                        type: object
                      subnets:
                        description: |-
                          Subnets, in the cluster's virtual network, take the place of the cluster's.
                          Several are sorted and given to the zones in turn.
                        items:
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: set
                      type:
                        description: |-
                          InstanceType is the VM size. The default is Standard_D4as_v5, or
                          Standard_D4ps_v5 on arm64, and twice that for a control plane.
                        type: string
                      ultraSSDCapability:
                        description: UltraSSDCapability says whether machines can
                          attach ultra disks.
                        enum:
                        - Enabled
                        - Disabled
                        type: string
                      userTags:
                        additionalProperties:
                          type: string
                        description: UserTags are added to the cluster's, and win
                          over them.
                        type: object
                      vmNetworkingType:
                        description: VMNetworkingType defaults to Accelerated if the
                          size is known to support it.
                        enum:
                        - Accelerated
                        - Basic
                        type: string
                      zones:
                        description: |-
                          Zones, such as "1", default to all that offer the size. Those of a compute
                          pool are sorted. A size that is sold in no zone gives one set without a zone.
                        items:
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  gcp:
                    description: |-
                      Pool is the GCP half of a pool's spec, with install-config's field names. The
                      zero value is the installer's default pool. It can be embedded in a custom resource.
                    properties:
                      confidentialCompute:
                        description: |-
                          ConfidentialCompute encrypts the machines' memory. Unless it is Disabled, it needs
                          a family that has the technology, and OnHostMaintenance set to Terminate.
                        enum:
                        - Enabled
                        - Disabled
                        - AMDEncryptedVirtualization
                        - AMDEncryptedVirtualizationNestedPaging
                        - IntelTrustedDomainExtensions
                        type: string
                      dataDisks:
                        description: DataDisks are created and deleted with each machine.
                          Each needs a size.
                        items:
                          description: DataDisk is a disk beside the boot disk.
                          properties:
                            diskSizeGB:
                              description: DiskSizeGB is in GiB, despite its name.
                              format: int64
                              maximum: 65536
                              minimum: 16
                              type: integer
                            diskType:
                              description: DiskType defaults to pd-ssd if the machine
                                type's family takes it, and otherwise to hyperdisk-balanced.
                              enum:
                              - pd-standard
                              - pd-balanced
                              - pd-ssd
                              - hyperdisk-balanced
                              type: string
                            encryptionKey:
                              description: EncryptionKey is a key of your own for
                                this disk. The default is a key that Google manages.
                              properties:
                                kmsKey:
                                  description: KMSKey is a key in Cloud KMS.
                                  properties:
                                    keyRing:
                                      type: string
                                    location:
                                      description: Location is the key ring's. The
                                        default is the cluster's region.
                                      type: string
                                    name:
                                      type: string
                                    projectID:
                                      description: ProjectID defaults to the cluster's.
                                      type: string
                                  required:
                                  - keyRing
                                  - name
                                  type: object
                                kmsKeyServiceAccount:
                                  description: |-
                                    KMSKeyServiceAccount is the address of the account that uses the key. The
                                    default is Compute Engine's own.
                                  type: string
                              required:
                              - kmsKey
                              type: object
                            image:
                              description: |-
                                Image is what the disk holds at first. Without one it is blank on Cluster API, which
                                takes none. Machine API's webhook fills in a CoreOS image, so name an empty one there.
                              properties:
                                name:
                                  description: Name is the image's name, or family/NAME
                                    for the newest image of a family.
                                  type: string
                                project:
                                  type: string
                              required:
                              - name
                              - project
                              type: object
                          type: object
                        maxItems: 127
                        type: array
                        x-kubernetes-list-type: atomic
                      gpus:
                        description: |-
                          GPUs attaches one type of GPU to n1 machines. The a2, a3, a4, a4x, g2 and g4
                          families come with theirs. An empty list takes the GPUs off a live set.
                        items:
                          description: GPU is the GPUs that are attached to each machine.
                          properties:
                            count:
                              description: Count defaults to 1.
                              format: int32
                              minimum: 1
                              type: integer
                            type:
                              enum:
                              - nvidia-tesla-k80
                              - nvidia-tesla-p100
                              - nvidia-tesla-v100
                              - nvidia-tesla-p4
                              - nvidia-tesla-t4
                              type: string
                          required:
                          - type
                          type: object
                        maxItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                      onHostMaintenance:
                        description: |-
                          OnHostMaintenance defaults to Terminate for machines with GPUs, which cannot
                          migrate, and is otherwise left to Google.
                        enum:
                        - Migrate
                        - Terminate
                        type: string
                      osDisk:
                        description: OSDisk is the boot disk. Its default size is
                          128.
                        properties:
                          diskSizeGB:
                            description: DiskSizeGB is in GiB, despite its name.
                            format: int64
                            maximum: 65536
                            minimum: 16
                            type: integer
                          diskType:
                            description: DiskType defaults to pd-ssd if the machine
                              type's family takes it, and otherwise to hyperdisk-balanced.
                            enum:
                            - pd-standard
                            - pd-balanced
                            - pd-ssd
                            - hyperdisk-balanced
                            type: string
                          encryptionKey:
                            description: EncryptionKey is a key of your own for this
                              disk. The default is a key that Google manages.
                            properties:
                              kmsKey:
                                description: KMSKey is a key in Cloud KMS.
                                properties:
                                  keyRing:
                                    type: string
                                  location:
                                    description: Location is the key ring's. The default
                                      is the cluster's region.
                                    type: string
                                  name:
                                    type: string
                                  projectID:
                                    description: ProjectID defaults to the cluster's.
                                    type: string
                                required:
                                - keyRing
                                - name
                                type: object
                              kmsKeyServiceAccount:
                                description: |-
                                  KMSKeyServiceAccount is the address of the account that uses the key. The
                                  default is Compute Engine's own.
                                type: string
                            required:
                            - kmsKey
                            type: object
                        type: object
                      osImage:
                        description: OSImage is the pool's own image. It wins over
                          the Provider's.
                        properties:
                          name:
                            description: Name is the image's name, or family/NAME
                              for the newest image of a family.
                            type: string
                          project:
                            type: string
                        required:
                        - name
                        - project
                        type: object
                      provisioningModel:
                        description: ProvisioningModel defaults to Standard.
                        enum:
                        - Standard
                        - Spot
                        - Preemptible
                        type: string
                      secureBoot:
                        description: SecureBoot lets only signed software boot. It
                          is off by default.
                        enum:
                        - Enabled
                        - Disabled
                        type: string
                      serviceAccount:
                        description: ServiceAccount is the address of the account
                          that the machines run as. The default is the cluster's.
                        type: string
                      subnet:
                        description: Subnet is the name of a subnet of the cluster's
                          network. The default is the cluster's.
                        type: string
                      tags:
                        description: |-
                          Tags are network tags, which come before the cluster's own. In an
                          install-config, an empty list declines those of defaultMachinePlatform.
                        items:
                          type: string
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: set
                      type:
                        description: InstanceType is the machine type. The default
                          is n2-standard-4, or t2a-standard-4 on arm64.
                        type: string
                      userLabels:
                        description: UserLabels are added to the cluster's, and win
                          over them.
                        items:
                          description: Label is a label of a machine and its disks
                            in Google Cloud, as for billing.
                          properties:
                            key:
                              type: string
                            value:
                              type: string
                          required:
                          - key
                          - value
                          type: object
                        maxItems: 32
                        type: array
                        x-kubernetes-list-map-keys:
                        - key
                        x-kubernetes-list-type: map
                      zones:
                        description: |-
                          Zones, such as us-central1-a, default to all that are up and offer the type,
                          sorted, without the AI zones.
                        items:
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  ibmcloud:
                    description: |-
                      Pool is the IBM Cloud half of a pool's spec, with install-config's field names.
                      Every field is optional. It can be embedded in a custom resource.
                    properties:
                      bootVolume:
                        description: BootVolume is the machines' only disk.
                        properties:
                          bandwidth:
                            description: Bandwidth is for the profiles that let you
                              choose it.
                            format: int64
                            minimum: 0
                            type: integer
                          encryptionKey:
                            description: EncryptionKey is the CRN of a Key Protect
                              or Hyper Protect root key.
                            type: string
                          iops:
                            description: IOPS is for the profiles that let you choose
                              it.
                            format: int64
                            minimum: 0
                            type: integer
                          profile:
                            description: Profile is the volume's storage profile.
                              The provider's default is general-purpose.
                            type: string
                          sizeGiB:
                            description: SizeGiB is left to the cloud if it is zero.
                            format: int64
                            minimum: 0
                            type: integer
                        type: object
                      dedicatedHosts:
                        description: |-
                          DedicatedHosts pair with Zones by position, and need Zones and InstanceType.
                          An empty list means none.
                        items:
                          description: DedicatedHost is the host of one zone's machines.
                            It needs a name or a profile.
                          properties:
                            name:
                              description: Name is that of a host which exists.
                              type: string
                            profile:
                              description: |-
                                Profile, without a name, stands for the host that the installer makes:
                                infraID-dhost-compute-zone or infraID-dhost-control-plane-zone. Nothing else
                                makes one. Its family must be the instance type's.
                              type: string
                          type: object
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: atomic
                      image:
                        description: Image is the name of the boot image, in place
                          of the cluster's.
                        type: string
                      type:
                        description: InstanceType is the instance profile. The default
                          is bx2-4x16.
                        type: string
                      zones:
                        description: Zones, such as us-south-1, each get a set. The
                          default is all of the region's.
                        items:
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  nutanix:
                    description: |-
                      Pool is the Nutanix half of a pool's spec, with install-config's field names.
                      Every field is optional. It can be embedded in a custom resource.
                    properties:
                      bootType:
                        description: BootType is Legacy, UEFI or SecureBoot. Prism's
                          default is Legacy.
                        type: string
                      categories:
                        description: Categories go on the machines. An empty list
                          means none.
                        items:
                          description: NutanixCategory identifies a pair of prism
                            category key and value
                          properties:
                            key:
                              description: key is the prism category key name
                              maxLength: 64
                              minLength: 1
                              type: string
                            value:
                              description: value is the prism category value associated
                                with the key
                              maxLength: 64
                              minLength: 1
                              type: string
                          required:
                          - key
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      coresPerSocket:
                        description: CoresPerSocket defaults to 1.
                        format: int32
                        minimum: 0
                        type: integer
                      cpus:
                        description: |-
                          Sockets is the number of CPU sockets: a machine has Sockets times
                          CoresPerSocket vCPUs. The default is 4, and for a control plane 8.
                        format: int32
                        minimum: 0
                        type: integer
                      dataDisks:
                        description: DataDisks are a compute machine's further disks.
                          An empty list means none.
                        items:
                          description: DataDisk is a disk or CD-ROM beside the boot
                            disk.
                          properties:
                            dataSourceImage:
                              description: DataSourceImage is what the disk starts
                                with. Without one it is empty.
                              properties:
                                name:
                                  description: Name is enough for an image, but not
                                    for a storage container.
                                  type: string
                                referenceName:
                                  description: |-
                                    ReferenceName stands for a different one in each failure domain: the one
                                    that the domain lists under this name. It wins over UUID and Name.
                                  type: string
                                uuid:
                                  description: UUID wins over Name.
                                  type: string
                              type: object
                            deviceProperties:
                              description: |-
                                DeviceProperties says where the disk is attached. Index 0 is taken on SCSI
                                for disks, and on IDE for CD-ROMs.
                              properties:
                                adapterType:
                                  description: |-
                                    adapterType is the adapter type of the disk address.
                                    If the deviceType is "Disk", the valid adapterType can be "SCSI", "IDE", "PCI", "SATA" or "SPAPR".
                                    If the deviceType is "CDRom", the valid adapterType can be "IDE" or "SATA".
                                  enum:
                                  - SCSI
                                  - IDE
                                  - PCI
                                  - SATA
                                  - SPAPR
                                  type: string
                                deviceIndex:
                                  default: 0
                                  description: |-
                                    deviceIndex is the index of the disk address. The valid values are non-negative integers, with the default value 0.
                                    For a Machine VM, the deviceIndex for the disks with the same deviceType.adapterType combination should
                                    start from 0 and increase consecutively afterwards. Note that for each Machine VM, the Disk.SCSI.0
                                    and CDRom.IDE.0 are reserved to be used by the VM's system. So for dataDisks of Disk.SCSI and CDRom.IDE,
                                    the deviceIndex should start from 1.
                                  format: int32
                                  minimum: 0
                                  type: integer
                                deviceType:
                                  default: Disk
                                  description: |-
                                    deviceType specifies the disk device type.
                                    The valid values are "Disk" and "CDRom", and the default is "Disk".
                                  enum:
                                  - Disk
                                  - CDRom
                                  type: string
                              required:
                              - adapterType
                              - deviceIndex
                              - deviceType
                              type: object
                            diskSize:
                              anyOf:
                              - type: integer
                              - type: string
                              description: DiskSize is at least 1Gi.
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                            storageConfig:
                              description: StorageConfig says where and how the disk
                                is stored.
                              properties:
                                diskMode:
                                  description: DiskMode is Standard, which is the
                                    default, or Flash.
                                  enum:
                                  - Standard
                                  - Flash
                                  type: string
                                storageContainer:
                                  description: StorageContainer needs a UUID or a
                                    reference name.
                                  properties:
                                    name:
                                      description: Name is enough for an image, but
                                        not for a storage container.
                                      type: string
                                    referenceName:
                                      description: |-
                                        ReferenceName stands for a different one in each failure domain: the one
                                        that the domain lists under this name. It wins over UUID and Name.
                                      type: string
                                    uuid:
                                      description: UUID wins over Name.
                                      type: string
                                  type: object
                              type: object
                          required:
                          - diskSize
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      failureDomains:
                        description: |-
                          FailureDomains are names of the cluster's, with a set for each. Without any,
                          the pool has one set, on the cluster's own Prism Element.
                        items:
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: atomic
                      gpus:
                        description: GPUs has an item for each GPU of a compute machine.
                          An empty list means none.
                        items:
                          description: NutanixGPU holds the identity of a Nutanix
                            GPU resource in the Prism Central
                          properties:
                            deviceID:
                              description: deviceID is the GPU device ID with the
                                integer value.
                              format: int32
                              type: integer
                            name:
                              description: name is the GPU device name
                              type: string
                            type:
                              description: |-
                                type is the identifier type of the GPU device.
                                Valid values are Name and DeviceID.
                              enum:
                              - Name
                              - DeviceID
                              type: string
                          required:
                          - type
                          type: object
                          x-kubernetes-validations:
                          - message: deviceID configuration is required when type
                              is DeviceID, and forbidden otherwise
                            rule: 'has(self.type) && self.type == ''DeviceID'' ?  has(self.deviceID)
                              : !has(self.deviceID)'
                          - message: name configuration is required when type is Name,
                              and forbidden otherwise
                            rule: 'has(self.type) && self.type == ''Name'' ?  has(self.name)
                              : !has(self.name)'
                        type: array
                        x-kubernetes-list-type: atomic
                      image:
                        description: Image is the name of the boot image in Prism,
                          in place of the cluster's.
                        type: string
                      memoryMiB:
                        description: MemoryMiB is at least 2048. The default is 16384.
                        format: int64
                        minimum: 0
                        type: integer
                      osDisk:
                        description: OSDisk is the boot disk.
                        properties:
                          diskSizeGiB:
                            description: SizeGiB is at least 20. The default is 120.
                            format: int64
                            minimum: 0
                            type: integer
                        type: object
                      project:
                        description: Project is the Prism project that the machines
                          belong to, by UUID or name.
                        properties:
                          name:
                            description: name is the resource name in the PC
                            type: string
                          type:
                            description: type is the identifier type to use for this
                              resource.
                            enum:
                            - uuid
                            - name
                            type: string
                          uuid:
                            description: uuid is the UUID of the resource in the PC.
                            type: string
                        required:
                        - type
                        type: object
                    type: object
                  openstack:
                    description: |-
                      Pool is the OpenStack half of a pool's spec, with install-config's field names.
                      Only the flavor is required. It can be embedded in a custom resource.
                    properties:
                      additionalNetworkIDs:
                        description: AdditionalNetworkIDs each get a port, with no
                          allowed address pairs.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: atomic
                      additionalPorts:
                        description: AdditionalPorts come after the networks, for
                          SR-IOV and the like.
                        items:
                          properties:
                            adminStateUp:
                              description: adminStateUp sets the administrative state
                                of the created port to up (true), or down (false).
                              type: boolean
                            allowedAddressPairs:
                              description: allowedAddressPairs specifies a set of
                                allowed address pairs to add to the port.
                              items:
                                properties:
                                  ipAddress:
                                    type: string
                                  macAddress:
                                    type: string
                                type: object
                              type: array
                            description:
                              description: description specifies the description of
                                the created port.
                              type: string
                            fixedIPs:
                              description: fixedIPs specifies a set of fixed IPs to
                                assign to the port. They must all be valid for the
                                port's network.
                              items:
                                properties:
                                  ipAddress:
                                    description: |-
                                      ipAddress is a specific IP address to use in the given subnet. Port
                                      creation will fail if the address is not available. If not specified,
                                      an available IP from the given subnet will be selected automatically.
                                    type: string
                                  subnetID:
                                    description: subnetID specifies the ID of the
                                      subnet where the fixed IP will be allocated.
                                    type: string
                                type: object
                              type: array
                            hostID:
                              description: |-
                                The ID of the host where the port is allocated. Do not use this
                                field: it cannot be used correctly.
                                Deprecated: hostID is silently ignored. It will be removed with no replacement.
                              type: string
                            macAddress:
                              description: macAddress specifies the MAC address of
                                the created port.
                              type: string
                            nameSuffix:
                              description: |-
                                If nameSuffix is specified the created port will be named <machine name>-<nameSuffix>.
                                If not specified the port will be named <machine-name>-<index of this port>.
                              type: string
                            networkID:
                              description: networkID is the ID of the network the
                                port will be created in. It is required.
                              type: string
                            portSecurity:
                              description: |-
                                enable or disable security on a given port
                                incompatible with securityGroups and allowedAddressPairs
                              type: boolean
                            profile:
                              additionalProperties:
                                type: string
                              description: |-
                                A dictionary that enables the application running on the specified
                                host to pass and receive virtual network interface (VIF) port-specific
                                information to the plug-in.
                              type: object
                            projectID:
                              description: |-
                                projectID specifies the project ID of the created port. Note that this
                                requires OpenShift to have administrative permissions, which is
                                typically not the case. Use of this field is not recommended.
                                Deprecated: projectID is silently ignored.
                              type: string
                            securityGroups:
                              description: |-
                                securityGroups specifies a set of security group UUIDs to use instead
                                of the machine's default security groups. The default security groups
                                will be used if this is left empty or not specified.
                              items:
                                type: string
                              type: array
                            tags:
                              description: tags species a set of tags to add to the
                                port.
                              items:
                                type: string
                              type: array
                            tenantID:
                              description: |-
                                tenantID specifies the tenant ID of the created port. Note that this
                                requires OpenShift to have administrative permissions, which is
                                typically not the case. Use of this field is not recommended.
                                Deprecated: tenantID is silently ignored.
                              type: string
                            trunk:
                              description: Enables and disables trunk at port level.
                                If not provided, openStackMachine.Spec.Trunk is inherited.
                              type: boolean
                            vnicType:
                              description: |-
                                The virtual network interface card (vNIC) type that is bound to the
                                neutron port.
                              type: string
                          required:
                          - networkID
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      additionalSecurityGroupIDs:
                        description: AdditionalSecurityGroupIDs are joined as well
                          as the cluster's groups.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      maxServersPerHost:
                        description: MaxServersPerHost loosens the anti-affinity policy.
                        format: int32
                        minimum: 0
                        type: integer
                      networks:
                        description: Networks take the place of the cluster's port
                          or networks.
                        items:
                          properties:
                            filter:
                              description: Filters for optional network query
                              properties:
                                adminStateUp:
                                  description: 'Deprecated: adminStateUp is silently
                                    ignored. It has no replacement.'
                                  type: boolean
                                description:
                                  description: description filters networks by description.
                                  type: string
                                id:
                                  description: 'Deprecated: use NetworkParam.uuid
                                    instead. Ignored if NetworkParam.uuid is set.'
                                  type: string
                                limit:
                                  description: 'Deprecated: limit is silently ignored.
                                    It has no replacement.'
                                  type: integer
                                marker:
                                  description: 'Deprecated: marker is silently ignored.
                                    It has no replacement.'
                                  type: string
                                name:
                                  description: name filters networks by name.
                                  type: string
                                notTags:
                                  description: |-
                                    notTags filters by networks which don't match all specified tags. NOT (t1 AND t2...)
                                    Multiple tags are comma separated.
                                  type: string
                                notTagsAny:
                                  description: |-
                                    notTagsAny filters by networks which don't match any specified tags. NOT (t1 OR t2...)
                                    Multiple tags are comma separated.
                                  type: string
                                projectId:
                                  description: projectId filters networks by project
                                    ID.
                                  type: string
                                shared:
                                  description: 'Deprecated: shared is silently ignored.
                                    It has no replacement.'
                                  type: boolean
                                sortDir:
                                  description: 'Deprecated: sortDir is silently ignored.
                                    It has no replacement.'
                                  type: string
                                sortKey:
                                  description: 'Deprecated: sortKey is silently ignored.
                                    It has no replacement.'
                                  type: string
                                status:
                                  description: 'Deprecated: status is silently ignored.
                                    It has no replacement.'
                                  type: string
                                tags:
                                  description: |-
                                    tags filters by networks containing all specified tags.
                                    Multiple tags are comma separated.
                                  type: string
                                tagsAny:
                                  description: |-
                                    tagsAny filters by networks containing any specified tags.
                                    Multiple tags are comma separated.
                                  type: string
                                tenantId:
                                  description: |-
                                    tenantId filters networks by tenant ID.
                                    Deprecated: use projectId instead. tenantId will be ignored if projectId is set.
                                  type: string
                              type: object
                            fixedIp:
                              description: |-
                                A fixed IPv4 address for the NIC.
                                Deprecated: fixedIP is silently ignored. Use subnets instead.
                              type: string
                            noAllowedAddressPairs:
                              description: noAllowedAddressPairs disables creation
                                of allowed address pairs for the network ports
                              type: boolean
                            portSecurity:
                              description: portSecurity optionally enables or disables
                                security on ports managed by OpenStack
                              type: boolean
                            portTags:
                              description: portTags allows users to specify a list
                                of tags to add to ports created in a given network
                              items:
                                type: string
                              type: array
                            profile:
                              additionalProperties:
                                type: string
                              description: |-
                                A dictionary that enables the application running on the specified
                                host to pass and receive virtual network interface (VIF) port-specific
                                information to the plug-in.
                              type: object
                            subnets:
                              description: Subnet within a network to use
                              items:
                                properties:
                                  filter:
                                    description: Filters for optional network query
                                    properties:
                                      cidr:
                                        description: cidr filters subnets by CIDR.
                                        type: string
                                      description:
                                        description: description filters subnets by
                                          description.
                                        type: string
                                      enableDhcp:
                                        description: 'Deprecated: enableDhcp is silently
                                          ignored. It has no replacement.'
                                        type: boolean
                                      gateway_ip:
                                        description: gateway_ip filters subnets by
                                          gateway IP.
                                        type: string
                                      id:
                                        description: |-
                                          id is the uuid of a specific subnet to use. If specified, id will not
                                          be validated. Instead server creation will fail with an appropriate
                                          error.
                                        type: string
                                      ipVersion:
                                        description: ipVersion filters subnets by
                                          IP version.
                                        type: integer
                                      ipv6AddressMode:
                                        description: ipv6AddressMode filters subnets
                                          by IPv6 address mode.
                                        type: string
                                      ipv6RaMode:
                                        description: ipv6RaMode filters subnets by
                                          IPv6 router adversiement mode.
                                        type: string
                                      limit:
                                        description: 'Deprecated: limit is silently
                                          ignored. It has no replacement.'
                                        type: integer
                                      marker:
                                        description: 'Deprecated: marker is silently
                                          ignored. It has no replacement.'
                                        type: string
                                      name:
                                        description: name filters subnets by name.
                                        type: string
                                      networkId:
                                        description: 'Deprecated: networkId is silently
                                          ignored. Set uuid on the containing network
                                          definition instead.'
                                        type: string
                                      notTags:
                                        description: |-
                                          notTags filters by subnets which don't match all specified tags. NOT (t1 AND t2...)
                                          Multiple tags are comma separated.
                                        type: string
                                      notTagsAny:
                                        description: |-
                                          notTagsAny filters by subnets which don't match any specified tags. NOT (t1 OR t2...)
                                          Multiple tags are comma separated.
                                        type: string
                                      projectId:
                                        description: projectId filters subnets by
                                          project ID.
                                        type: string
                                      sortDir:
                                        description: 'Deprecated: sortDir is silently
                                          ignored. It has no replacement.'
                                        type: string
                                      sortKey:
                                        description: 'Deprecated: sortKey is silently
                                          ignored. It has no replacement.'
                                        type: string
                                      subnetpoolId:
                                        description: |-
                                          subnetpoolId filters subnets by subnet pool ID.
                                          Deprecated: subnetpoolId is silently ignored.
                                        type: string
                                      tags:
                                        description: |-
                                          tags filters by subnets containing all specified tags.
                                          Multiple tags are comma separated.
                                        type: string
                                      tagsAny:
                                        description: |-
                                          tagsAny filters by subnets containing any specified tags.
                                          Multiple tags are comma separated.
                                        type: string
                                      tenantId:
                                        description: |-
                                          tenantId filters subnets by tenant ID.
                                          Deprecated: use projectId instead. tenantId will be ignored if projectId is set.
                                        type: string
                                    type: object
                                  portSecurity:
                                    description: |-
                                      portSecurity optionally enables or disables security on ports managed by OpenStack
                                      Deprecated: portSecurity is silently ignored. Set portSecurity on the parent network instead.
                                    type: boolean
                                  portTags:
                                    description: portTags are tags that are added
                                      to ports created on this subnet
                                    items:
                                      type: string
                                    type: array
                                  uuid:
                                    description: The UUID of the network. Required
                                      if you omit the port attribute.
                                    type: string
                                type: object
                              type: array
                            uuid:
                              description: The UUID of the network. Required if you
                                omit the port attribute.
                              type: string
                            vnicType:
                              description: |-
                                The virtual network interface card (vNIC) type that is bound to the
                                neutron port.
                              type: string
                          type: object
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: atomic
                      primarySubnet:
                        description: PrimarySubnet is the ID of the subnet, among
                          Networks, that holds a Node's address.
                        type: string
                      rootVolume:
                        description: RootVolume boots machines from block storage,
                          in place of the flavor's disk.
                        properties:
                          allowDefaults:
                            description: |-
                              AllowDefaults lets Types and Zones be left out, or have empty items. Such a
                              volume has Cinder's default type, and lies in the zone of its machine's name.
                            type: boolean
                          size:
                            description: SizeGiB is at least 25.
                            format: int32
                            type: integer
                          types:
                            description: 'Types are volume types: one, or one per
                              zone.'
                            items:
                              type: string
                            maxItems: 100
                            type: array
                            x-kubernetes-list-type: atomic
                          zones:
                            description: |-
                              Zones are block storage zones: one, or one per compute zone. A pool with
                              compute zones needs them, since those names may not exist in block storage.
                            items:
                              type: string
                            maxItems: 100
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - size
                        type: object
                      securityGroups:
                        description: SecurityGroups take the place of the cluster's.
                        items:
                          properties:
                            filter:
                              description: Filters used to query security groups in
                                openstack
                              properties:
                                description:
                                  description: description filters security groups
                                    by description.
                                  type: string
                                id:
                                  description: |-
                                    id specifies the ID of a security group to use. If set, id will not
                                    be validated before use. An invalid id will result in failure to
                                    create a server with an appropriate error message.
                                  type: string
                                limit:
                                  description: 'Deprecated: limit is silently ignored.
                                    It has no replacement.'
                                  type: integer
                                marker:
                                  description: 'Deprecated: marker is silently ignored.
                                    It has no replacement.'
                                  type: string
                                name:
                                  description: name filters security groups by name.
                                  type: string
                                notTags:
                                  description: |-
                                    notTags filters by security groups which don't match all specified tags. NOT (t1 AND t2...)
                                    Multiple tags are comma separated.
                                  type: string
                                notTagsAny:
                                  description: |-
                                    notTagsAny filters by security groups which don't match any specified tags. NOT (t1 OR t2...)
                                    Multiple tags are comma separated.
                                  type: string
                                projectId:
                                  description: projectId filters security groups by
                                    project ID.
                                  type: string
                                sortDir:
                                  description: 'Deprecated: sortDir is silently ignored.
                                    It has no replacement.'
                                  type: string
                                sortKey:
                                  description: 'Deprecated: sortKey is silently ignored.
                                    It has no replacement.'
                                  type: string
                                tags:
                                  description: |-
                                    tags filters by security groups containing all specified tags.
                                    Multiple tags are comma separated.
                                  type: string
                                tagsAny:
                                  description: |-
                                    tagsAny filters by security groups containing any specified tags.
                                    Multiple tags are comma separated.
                                  type: string
                                tenantId:
                                  description: |-
                                    tenantId filters security groups by tenant ID.
                                    Deprecated: use projectId instead. tenantId will be ignored if projectId is set.
                                  type: string
                              type: object
                            name:
                              description: Security Group name
                              type: string
                            uuid:
                              description: Security Group UUID
                              type: string
                          type: object
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: atomic
                      serverGroup:
                        description: |-
                          ServerGroup puts all the pool's machines in one group. The default is a group
                          per zone, named infraID-pool-zone; a control plane has one, infraID-master.
                          An empty filter means no group.
                        properties:
                          id:
                            description: |-
                              ID is used as it is, with no look-up. It wins if stored data also has a
                              name.
                            maxLength: 255
                            minLength: 1
                            type: string
                          name:
                            description: Name must match exactly one resource. Letter
                              case matters.
                            maxLength: 255
                            minLength: 1
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - message: set id or name, not both
                          rule: '!has(self.id) || !has(self.name)'
                      serverGroupPolicy:
                        description: |-
                          ServerGroupPolicy defaults to soft-anti-affinity. It reaches no MachineSet,
                          so create the groups that [ServerGroups] lists before the machines.
                        enum:
                        - affinity
                        - soft-affinity
                        - anti-affinity
                        - soft-anti-affinity
                        type: string
                      serverMetadata:
                        additionalProperties:
                          type: string
                        description: ServerMetadata goes on the servers, beside Name
                          and openshiftClusterID.
                        type: object
                      tags:
                        description: Tags go on the servers, after the cluster's own
                          tag. There is room for 47.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                      type:
                        description: InstanceType is the flavor's name. Build requires
                          it.
                        type: string
                      zones:
                        description: |-
                          Zones are compute availability zones, paired by position with the root
                          volume's zones and types. Without any, Nova chooses.
                        items:
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  vsphere:
                    description: |-
                      Pool is the vSphere half of a pool's spec, with install-config's field names.
                      Every field is optional. It can be embedded in a custom resource.
                    properties:
                      coresPerSocket:
                        description: CoresPerSocket defaults to 4.
                        format: int32
                        minimum: 0
                        type: integer
                      cpus:
                        description: CPUs is the number of vCPUs, and a multiple of
                          CoresPerSocket. The default is 4.
                        format: int32
                        minimum: 0
                        type: integer
                      dataDisks:
                        description: DataDisks are further disks, with names that
                          differ. An empty list means none.
                        items:
                          description: VSphereDisk describes additional disks for
                            vSphere.
                          properties:
                            name:
                              description: |-
                                name is used to identify the disk definition. name is required needs to be unique so that it can be used to
                                clearly identify purpose of the disk.
                                It must be at most 80 characters in length and must consist only of alphanumeric characters, hyphens and underscores,
                                and must start and end with an alphanumeric character.
                              example: images_1
                              maxLength: 80
                              pattern: ^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$
                              type: string
                            provisioningMode:
                              description: |-
                                provisioningMode is an optional field that specifies the provisioning type to be used by this vSphere data disk.
                                Allowed values are "Thin", "Thick", "EagerlyZeroed", and omitted.
                                When set to Thin, the disk will be made using thin provisioning allocating the bare minimum space.
                                When set to Thick, the full disk size will be allocated when disk is created.
                                When set to EagerlyZeroed, the disk will be created using eager zero provisioning. An eager zeroed thick disk has all space allocated and wiped clean of any previous contents on the physical media at creation time. Such disks may take longer time during creation compared to other disk formats.
                                When omitted, no setting will be applied to the data disk and the provisioning mode for the disk will be determined by the default storage policy configured for the datastore in vSphere.
                              enum:
                              - Thin
                              - Thick
                              - EagerlyZeroed
                              type: string
                            sizeGiB:
                              description: |-
                                sizeGiB is the size of the disk in GiB.
                                The maximum supported size 16384 GiB.
                              format: int32
                              maximum: 16384
                              minimum: 1
                              type: integer
                          required:
                          - name
                          - sizeGiB
                          type: object
                        maxItems: 29
                        type: array
                        x-kubernetes-list-type: atomic
                      memoryMB:
                        description: MemoryMiB defaults to 16384.
                        format: int64
                        minimum: 0
                        type: integer
                      networkDevices:
                        description: |-
                          NetworkDevices pair by position with a failure domain's networks. Without
                          any, every device uses DHCP.
                        items:
                          description: |-
                            NetworkDevice says how one network device gets its addresses. It has no literal
                            addresses, since all the machines of a set would get the same.
                          properties:
                            addressesFromPools:
                              description: |-
                                AddressesFromPools gives each machine an address from each of these IPAM
                                pools, whose controller must be running. Resource is the pool's kind. An
                                empty list means DHCP.
                              items:
                                description: |-
                                  AddressesFromPool is an IPAddressPool that will be used to create
                                  IPAddressClaims for fulfillment by an external controller.
                                properties:
                                  group:
                                    description: |-
                                      group of the IP address pool type known to an external IPAM controller.
                                      This should be a fully qualified domain name, for example, externalipam.controller.io.
                                    example: externalipam.controller.io
                                    pattern: ^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                    type: string
                                  name:
                                    description: name of an IP address pool, for example,
                                      pool-config-1.
                                    example: pool-config-1
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                    type: string
                                  resource:
                                    description: |-
                                      resource of the IP address pool type known to an external IPAM controller.
                                      It is normally the plural form of the resource kind in lowercase, for example,
                                      ippools.
                                    example: ippools
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                    type: string
                                required:
                                - group
                                - name
                                - resource
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            gateway:
                              description: Gateway is the address of the default gateway.
                              type: string
                            nameservers:
                              description: Nameservers are the addresses of DNS servers.
                              items:
                                type: string
                              maxItems: 3
                              type: array
                              x-kubernetes-list-type: atomic
                            networkName:
                              description: |-
                                NetworkName replaces the failure domain's network in this position. A device
                                beyond the domain's networks needs one.
                              type: string
                          type: object
                        maxItems: 10
                        type: array
                        x-kubernetes-list-type: atomic
                      osDisk:
                        description: OSDisk is the disk that is cloned from the template.
                        properties:
                          diskSizeGB:
                            description: SizeGiB is at least the size of the template's
                              disk. The default is 120.
                            format: int32
                            minimum: 0
                            type: integer
                        type: object
                      resourcePool:
                        description: ResourcePool replaces every failure domain's,
                          and must be in each one's compute cluster.
                        type: string
                      tagIDs:
                        description: TagIDs replace every failure domain's. An empty
                          list means none.
                        items:
                          type: string
                        maxItems: 10
                        type: array
                        x-kubernetes-list-type: atomic
                      template:
                        description: Template replaces every failure domain's, by
                          name or path.
                        type: string
                      zones:
                        description: Zones are the names of failure domains, not their
                          zone tags. The default is all of the cluster's.
                        items:
                          type: string
                        maxItems: 100
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                type: object
              replicas:
                description: |-
                  Replicas is the number of machines over all failure domains. With neither
                  Replicas nor Autoscaling a pool has 3, and an AWS edge pool one per zone.
                format: int32
                minimum: 0
                type: integer
              role:
                description: |-
                  Role is the value of the machines' role and type labels. The default is the
                  installer's: the pool's name on AWS, and worker elsewhere.
                maxLength: 63
                type: string
              rollingUpdate:
                description: RollingUpdate replaces the outdated machines of MachineSets.
                  Without it, a change reaches only new machines.
                properties:
                  createdBefore:
                    description: CreatedBefore also replaces every machine from before
                      this time, which must be in the past.
                    format: date-time
                    type: string
                  maxSurge:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      MaxSurge is how many machines may exist beyond the pool's size, draining ones
                      included. It is a count, or a percentage that is rounded up. The default is 1.
                    x-kubernetes-int-or-string: true
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      MaxUnavailable is how far the ready machines may fall below the pool's size.
                      It is a count, or a percentage that is rounded down. The default is 0.
                    x-kubernetes-int-or-string: true
                  newImage:
                    description: NewImage also replaces machines that differ only
                      in their boot image.
                    type: boolean
                type: object
              rollout:
                description: Rollout makes a ClusterAPI pool of MachineDeployments,
                  which replace outdated machines by themselves.
                properties:
                  maxSurge:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      MaxSurge is how many machines may exist beyond the wanted number. The
                      default is one in each failure domain.
                    x-kubernetes-int-or-string: true
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: MaxUnavailable is how many of the wanted machines
                      may be missing. The default is 0.
                    x-kubernetes-int-or-string: true
                  strategy:
                    description: |-
                      Strategy says who replaces outdated machines. The default is RollingUpdate.
                      OnDelete takes neither bound.
                    enum:
                    - RollingUpdate
                    - OnDelete
                    type: string
                type: object
              setNames:
                description: |-
                  SetNames keeps the names of sets that were made before the pool. Each cloud's
                  Learn fills it in where Build would choose other names.
                properties:
                  byFailureDomain:
                    additionalProperties:
                      type: string
                    description: ByFailureDomain maps a failure domain's key to the
                      name of its set.
                    maxProperties: 100
                    type: object
                  pool:
                    description: |-
                      Pool is the name of the pool that these sets make up. A pool of any other
                      name ignores them, so a renamed copy of a pool gets sets of its own.
                    type: string
                required:
                - byFailureDomain
                - pool
                type: object
              taints:
                description: Taints go on the Nodes. A taint is known by its key and
                  effect.
                items:
                  description: |-
                    The node this Taint is attached to has the "effect" on
                    any pod that does not tolerate the Taint.
                  properties:
                    effect:
                      description: |-
                        Required. The effect of the taint on pods
                        that do not tolerate the taint.
                        Valid effects are NoSchedule, PreferNoSchedule and NoExecute.
                      type: string
                    key:
                      description: Required. The taint key to be applied to a node.
                      type: string
                    timeAdded:
                      description: TimeAdded represents the time at which the taint
                        was added.
                      format: date-time
                      type: string
                    value:
                      description: The taint value corresponding to the taint key.
                      type: string
                  required:
                  - effect
                  - key
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              userDataSecret:
                description: UserDataSecret names the Secret that machines boot from,
                  in place of the cluster's.
                maxLength: 253
                type: string
            type: object
            x-kubernetes-validations:
            - message: the pool is named by metadata.name
              rule: '!has(self.name)'
            - message: 'rollout needs management: ClusterAPI'
              rule: '!has(self.rollout) || has(self.management) && self.management
                == ''ClusterAPI'''
            - message: set rollout or rollingUpdate, not both
              rule: '!has(self.rollout) || !has(self.rollingUpdate)'
            - message: set replicas or autoscaling, not both
              rule: '!has(self.replicas) || !has(self.autoscaling)'
          status:
            description: Status tells how the pool's machines stand.
            properties:
              conditions:
                description: Conditions are Synced, MachinesReady, MachinesUpToDate,
                  WithinQuota and PrerequisitesMet.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              machines:
                description: Machines has each set's size, how many machines are up
                  to date, and why any have failed.
                properties:
                  failures:
                    description: Failures has the five commonest causes for which
                      machines do not work.
                    items:
                      description: Failure is one cause for which machines do not
                        work, in their provider's words.
                      properties:
                        count:
                          description: Count is how many machines it befell. It is
                            zero if only their set tells of it.
                          format: int32
                          type: integer
                        machines:
                          description: Machines names the first three.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        message:
                          description: Message is that of the oldest such machine,
                            cut to 512 bytes.
                          type: string
                        reason:
                          type: string
                      required:
                      - reason
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  pool:
                    description: PoolID names a pool.
                    properties:
                      cluster:
                        description: |-
                          Cluster is the value of the sets' cluster label: the infrastructure ID, unless
                          a Cluster API build was given another name.
                        type: string
                      name:
                        type: string
                      namespace:
                        description: Namespace tells apart clusters of one name. Empty
                          means any.
                        type: string
                    required:
                    - cluster
                    - name
                    type: object
                  ready:
                    description: Ready is how many of those are ready.
                    format: int32
                    type: integer
                  replicas:
                    description: Replicas is how many exist.
                    format: int32
                    type: integer
                  rollout:
                    description: Rollout says what is being done about the others.
                    properties:
                      message:
                        type: string
                      reason:
                        description: Reason is the cause of a write or a note. It
                          fits a status condition.
                        type: string
                    required:
                    - message
                    - reason
                    type: object
                  sets:
                    description: Sets has the live sets, sorted by name.
                    items:
                      description: SetStatus is the status of one MachineSet or MachineDeployment.
                        Its counts mean what the pool's do.
                      properties:
                        autoscaling:
                          description: Autoscaling has the set's live bounds, if it
                            has any.
                          properties:
                            max:
                              description: Max is the most machines.
                              format: int32
                              minimum: 0
                              type: integer
                            min:
                              description: Min is the fewest machines, and may be
                                zero.
                              format: int32
                              minimum: 0
                              type: integer
                          required:
                          - max
                          - min
                          type: object
                          x-kubernetes-validations:
                          - message: min must not exceed max
                            rule: self.min <= self.max
                        name:
                          type: string
                        ready:
                          format: int32
                          type: integer
                        replicas:
                          format: int32
                          type: integer
                        upToDate:
                          format: int32
                          type: integer
                        wanted:
                          format: int32
                          type: integer
                        zone:
                          type: string
                      required:
                      - name
                      - ready
                      - replicas
                      - wanted
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  upToDate:
                    description: UpToDate is how many are as the pool would make them
                      now. It is absent if that is not known.
                    format: int32
                    type: integer
                  wanted:
                    description: Wanted is how many machines the pool should have.
                      An autoscaler decides that within its bounds.
                    format: int32
                    type: integer
                  zones:
                    description: Zones is sorted by name.
                    items:
                      description: ZoneStatus is a pool's status in one zone. The
                        name is empty in a region without zones.
                      properties:
                        ready:
                          format: int32
                          type: integer
                        replicas:
                          format: int32
                          type: integer
                        wanted:
                          format: int32
                          type: integer
                        zone:
                          type: string
                      required:
                      - ready
                      - replicas
                      - wanted
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - pool
                - ready
                - replicas
                - wanted
                type: object
              readyReplicas:
                format: int32
                type: integer
              replicas:
                format: int32
                type: integer
              warnings:
                description: Warnings tell of fields that are valid but may not do
                  what their author expects.
                items:
                  description: |-
                    A Warning is about a field that is valid but may not do what its author expects.
                    It can be embedded in a status.
                  properties:
                    field:
                      description: Field is the field's path, as in a field error.
                      type: string
                    message:
                      description: Message is for people, and may change between releases.
                      type: string
                  required:
                  - field
                  - message
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
