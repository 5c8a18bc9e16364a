"""Records a running server in Nova's databases, as a boot would.

Usage: add_server.py NOVA_CONF PROJECT_ID USER_ID GROUP_ID VCPUS MEMORY_MIB
"""

import sys
import uuid

from nova import config, context, objects

conf, project, user, group, vcpus, memory = sys.argv[1:]
objects.register_all()
config.parse_args(["add_server"], default_config_files=[conf])

admin = context.get_admin_context()
cell = next(c for c in objects.CellMappingList.get_all(admin) if c.name == "cell1")
server = str(uuid.uuid4())
owner = {"project_id": project, "user_id": user}

with context.target_cell(admin, cell) as in_cell:
    objects.Instance(in_cell, uuid=server, vm_state="active", vcpus=int(vcpus), memory_mb=int(memory), **owner).create()
objects.InstanceMapping(admin, instance_uuid=server, cell_mapping=cell, queued_for_delete=False, **owner).create()
objects.InstanceGroup.add_members(admin, group, [server])
